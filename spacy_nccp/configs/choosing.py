"""Picks a system, an encoder and a schedule for a treebank."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from ..trees import Tree
from ..trees.transforms import attach_punctuation
from .recipe import Options, Parser, Recipe, Variable

Goal = Literal["efficiency", "accuracy"]

MIN_SHARE = 0.005  # of the trees. Rarer crossing or sharing is mostly error, and too little to learn from
MIN_PASSES, MAX_PASSES = 10, 25
MIN_STEPS, USUAL_STEPS, MAX_STEPS = 1000, 4000, 40_000
BATCH_WORDS = 600

_WITHOUT_SPACES = ("ja", "zh", "th", "bo")
_SENTIMENTS = frozenset("01234")
_SMALL = {"en": "sentence-transformers/all-MiniLM-L12-v2"}
_SMALL_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LARGE = {"en": "FacebookAI/roberta-base"}
_LARGE_MULTILINGUAL = "FacebookAI/xlm-roberta-base"


class Census(NamedTuple):
    """What a treebank has. Trees that cross only because punctuation hangs from the root are `loose`."""

    trees: int
    words: int
    crossing: int
    loose: int
    shared: int
    is_sentiment: bool

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> Census:
        """Count in one pass, so that the trees need not be kept."""
        n_trees = n_words = crossing = loose = shared = 0
        labels: set[str] = set()
        for tree in trees:
            n_trees, n_words = n_trees + 1, n_words + len(tree.words)
            shared += bool(tree.secondary)
            labels.update(tree.tags)
            if tree.is_discontinuous:
                still_crosses = attach_punctuation(tree).is_discontinuous
                crossing, loose = crossing + still_crosses, loose + (not still_crosses)
        return cls(n_trees, n_words, crossing, loose, shared, labels <= _SENTIMENTS)

    def parser(self) -> Parser:
        """The simplest system that gives the treebank's kind of trees."""
        if self.is_sentiment:
            return "CB"
        if self.shared >= MIN_SHARE * self.trees:
            return "GM"
        return "DM" if self.crossing >= MIN_SHARE * self.trees else "CM"


def choose_recipe(
    census: Census,
    lang: str,
    *,
    train: str,
    dev: str | None,
    reading: Options,
    goal: Goal = "efficiency",
    parser: Parser | None = None,
    encoder: str | None = None,
) -> Recipe:
    """reading: Options for the corpus readers. parser, encoder: The user's own choices."""
    parser = parser or census.parser()
    segments = lang in _WITHOUT_SPACES and parser in ("CM", "DM", "GM")
    is_large = goal == "accuracy" or encoder is not None
    reading = {**reading, **_preparation(census, parser), **({"given": "characters"} if segments else {})}
    held_out = {"path": Variable("paths.train"), "dev": Variable("paths.dev")}
    return Recipe(
        about=(
            f"{parser} for {census.trees} trees of {census.words} words, of which {census.crossing} have crossing "
            f"phrases and {census.shared} shared ones."
            + ("" if dev else "\nUnless `paths.dev` is set, a twentieth of them is held out as the development set.")
        ),
        parser=parser,
        lang=lang,
        paths={"train": train, "dev": dev},
        model={"segment": True} if segments else {},
        system=_SYSTEM_OPTIONS.get(parser, {}),
        loss_weights=_SENTIMENT_LOSSES if census.is_sentiment else _CHART_LOSSES if parser == "chart" else {},
        encoder=_encoder_options(lang, goal, encoder),
        train=reading if dev else {**held_out, "part": "train", **reading},
        dev=reading if dev else {**held_out, "part": "dev", **reading},
        steps=_steps(census.words),
        n_evaluations=10,
        batch_words=BATCH_WORDS * (2 if segments else 1),
        learn_rate=5e-5 if is_large else 3e-4,
        learn_rate_scale=25.0 if is_large else 5.0,
        score_weights=_SENTIMENT_SCORES if census.is_sentiment else {"token_f": 0.0} if segments else {},
    )


_SYSTEM_OPTIONS: dict[str, Options] = {
    "CM": {"empty_rate": 0.05},
    "DM": {"medoid": "rightmost", "empty_rate": 0.05},
    "GM": {"medoid": "rightmost", "empty_rate": 0.05},
}
_CHART_LOSSES = {"tag": 0.5, "margin": 1.0}
_SENTIMENT_LOSSES = {"tag": 0.1, "label": 0.1, "structure": 0.1, "sentiment": 0.5, "root_sentiment": 4.0}
_SENTIMENT_SCORES = {"const_f": 0.0, "sentiment_root": 0.5, "sentiment_all": 0.5}


def _steps(n_words: int) -> int:
    """A small treebank gets more passes. On one of 100,000 words, ten fall over three points short."""
    one_pass = n_words / BATCH_WORDS
    steps = max(MIN_PASSES * one_pass, min(MAX_PASSES * one_pass, USUAL_STEPS), MIN_STEPS)
    return min(round(int(steps), -2), MAX_STEPS)


def _preparation(census: Census, parser: Parser) -> Options:
    """The reader's steps that make the trees fit the system."""
    steps: dict[str, Any] = {}
    if census.crossing or census.loose:
        steps["attach_punctuation"] = True
    if parser in ("CB", "CM", "chart") and (census.crossing or census.shared):
        steps["continuous"] = True
    if census.is_sentiment:
        steps["sentiment"] = True
    return steps


def _encoder_options(lang: str, goal: Goal, name: str | None) -> Options:
    if name:
        return {"name": name}
    if goal == "accuracy":
        return {"name": _LARGE.get(lang, _LARGE_MULTILINGUAL)}
    return {"name": _SMALL.get(lang, _SMALL_MULTILINGUAL), "n_layers": 6}
