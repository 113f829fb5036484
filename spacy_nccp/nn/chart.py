"""The span chart parser of Stern, Andreas and Klein (2017) and Kitaev and Klein (2018)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..plies.calibration import Curve, calibrated
from ..plies.cky import Spans, decode
from ..plies.constraints import Request
from ..plies.ply import Floats, Ints, Rows, ranks_in, starts_of
from ..plies.skeleton import Skeleton
from ..plies.system import continuous
from ..trees import Tree
from ..trees.graphs import primary
from .base import Network
from .context import neighbourhoods
from .losses import TAG, Scored, classes
from .noise import dropout
from .parsing import choose_labels
from .tensors import as_array, as_tensor, take

SPANS_PER_RUN = 1024  # keeps the label scores in the cache, however long a sentence is
_SHARPNESS = 4  # a margin of 1 is a sure choice, so the scores are too small to be logits
_REQUIRED = 1e4  # added to the score of a span that must be a phrase


class ChartNetwork(Network):
    """With `codes`, each word's vector is first replaced by one of a few codes."""

    def __init__(self, *, width: int, codes: dict[str, Any] | None = None, **common: Any) -> None:
        super().__init__(width=width, pattern_width=width, **common)
        self.pad = nn.Parameter(torch.randn(1, width))
        self.fence = nn.Linear(2 * width, width, bias=False)
        self.span_bias = nn.Parameter(torch.zeros(width))
        self.span_norm = nn.LayerNorm(width)
        self.hidden = nn.Linear(width, width)
        self.coder = None
        if codes:
            from .codes import Coder  # its library is optional

            self.coder = Coder(width, **codes)


@dataclass(frozen=True)
class Chart:
    """A batch's fenceposts: one before each word, and one at the end of each sentence."""

    network: ChartNetwork
    leaves: Tensor
    lengths: Ints
    schemes: Ints
    posts: Tensor

    @classmethod
    def of(cls, network: ChartNetwork, projected: Tensor, lengths: Ints, schemes: Ints) -> "Chart":
        leaves = network.leaves_of_projected(projected, lengths, schemes)
        words = Rows(lengths)
        rows = neighbourhoods(words)
        sides = np.insert(rows[:, :2], words.lasts + 1, rows[words.lasts, 1:], axis=0)
        posts = network.fence(take(torch.cat([leaves, network.pad]), sides.ravel()).view(len(sides), -1))
        return cls(network, leaves, lengths, schemes, posts)

    def differences(self, spans: Spans) -> Tensor:
        firsts = starts_of(self.lengths + 1)[spans.sentences]
        return take(self.posts, firsts + spans.ends) - take(self.posts, firsts + spans.starts)

    def label_scores(self, spans: Spans) -> tuple[Tensor, int]:
        """As `label_logits`. The empty label scores 0."""
        network, schemes = self.network, self.schemes[spans.sentences]
        hidden = network.span_norm(self.differences(spans) + network.span_bias).relu()
        logits, first = network.label_logits(hidden, schemes)
        return logits.scatter(1, as_tensor(network.schemes.empty_ids[schemes, None] - first, logits), 0.0), first

    def tag_logits(self) -> tuple[Tensor, int]:
        hidden = self.network.hidden(self.leaves).relu()
        return self.network.tag_logits(hidden, np.repeat(self.schemes, self.lengths))

    def key(self, spans: Spans) -> Ints:
        side = self.lengths.max() + 1
        return (spans.sentences * side + spans.starts) * side + spans.ends


def _in_runs(score: Callable[[Spans], Tensor]) -> Callable[[Spans], Floats]:
    def score_all(spans: Spans) -> Floats:
        # Filled in place: small results kept between the runs' large buffers would stop those being reused.
        scores = np.empty(len(spans.starts), dtype=np.float32)
        with torch.no_grad():
            for i in range(0, len(scores), SPANS_PER_RUN):
                run = slice(i, i + SPANS_PER_RUN)
                scores[run] = as_array(score(Spans(*(column[run] for column in spans))).nan_to_num(0, 0, 0))
        return scores

    return score_all


def _spans(rows: list[tuple[int, int, int]]) -> Spans:
    return Spans(*np.array(rows, dtype=np.int64).reshape(-1, 3).T)


def score_gold(
    network: ChartNetwork, vectors: Tensor, lengths: Ints, requests: Sequence[Request], trees: Sequence[Tree]
) -> dict[str, Scored]:
    """The margin loss: the gold tree is to beat every other by the number of spans that the other gets wrong."""
    schemes = np.array([request.scheme for request in requests])
    trees = [primary(continuous(tree, "The chart")) for tree in trees]
    scored: dict[str, Scored] = {}
    projected = network.project(dropout(vectors))
    if network.coder:
        projected, scored["commitment"] = network.coder.learn(projected)
    chart = Chart.of(network, projected, lengths, schemes)
    gold, gold_labels = _gold_spans(network, trees, schemes)
    keys = chart.key(gold)
    order = np.argsort(keys)
    empty = network.schemes.empty_ids[schemes]

    def with_costs(spans: Spans) -> Tensor:
        scores, first = chart.label_scores(spans)
        rows = order[np.searchsorted(keys, chart.key(spans), sorter=order).clip(max=len(keys) - 1)]
        right = np.where(keys[rows] == chart.key(spans), gold_labels[rows], empty[spans.sentences])
        return (scores + 1 - functional.one_hot(as_tensor(right - first, scores), scores.shape[1])).amax(1)

    # Only the rival's spans and the gold ones need gradients.
    rival, _ = decode(lengths, _in_runs(with_costs))
    scores, first = chart.label_scores(gold)
    of_gold = scores.gather(1, as_tensor(gold_labels[:, None] - first, scores))
    scored["margin"] = Scored(with_costs(rival).sum() - of_gold.sum())
    tags = [
        tag for tree, i in zip(trees, schemes.tolist(), strict=True) for tag in network.schemes.tag_ids(i, tree.tags)
    ]
    scored[TAG] = classes(chart.tag_logits(), np.array(tags))
    if network.non_local:
        counts = np.repeat(lengths, lengths) - ranks_in(lengths)
        starts = np.repeat(ranks_in(lengths), counts)
        every = Spans(np.repeat(Rows(lengths).owners, counts), starts, starts + 1 + ranks_in(counts))

        def features(rows: Ints) -> Tensor:
            return chart.differences(Spans(*(column[rows] for column in every)))

        scored |= network.non_local(every, features, trees, schemes, network.labels.weight)
    return scored


def _gold_spans(network: ChartNetwork, trees: Sequence[Tree], schemes: Ints) -> tuple[Spans, Ints]:
    """Every word and phrase with its label. A label that the model lacks counts as empty."""
    rows, labels = [], []
    for number, (tree, scheme) in enumerate(zip(trees, schemes.tolist(), strict=True)):
        skeleton = Skeleton.of(tree)
        extents = [(word, word + 1) for word in range(skeleton.n_words)]
        for children in skeleton.children[skeleton.n_words :]:
            extents.append((extents[children[0]][0], extents[children[-1]][1]))
        rows += [(number, *extent) for extent in extents]
        ids = network.schemes.chain_ids(scheme, skeleton.chains)
        labels += [network.schemes.empty_ids[scheme] if label < 0 else label for label in ids]
    return _spans(rows), np.array(labels)


def parse(
    network: ChartNetwork,
    vectors: Tensor,
    words: Sequence[Sequence[str]],
    requests: Sequence[Request],
    calibration: Curve | None = None,
    max_plies: int | None = None,
) -> list[Tree]:
    """As the ply parsers' `parse`. A chart has no plies to stop after, so it always gives the whole tree."""
    projected = network.project(vectors)
    if network.coder:
        return parse_codes(network, network.coder.encode(projected), words, requests, calibration)
    return _read_out(network, projected, words, requests, calibration)


def parse_codes(
    network: ChartNetwork,
    codes: Ints,
    words: Sequence[Sequence[str]],
    requests: Sequence[Request],
    calibration: Curve | None = None,
) -> list[Tree]:
    """Parse from the codes alone. The words are only copied into the trees."""
    assert network.coder is not None
    trees = _read_out(network, network.coder.vectors(codes), words, requests, calibration)
    parts = np.split(codes, np.cumsum([len(sentence) for sentence in words])[:-1])
    return [replace(tree, codes=tuple(some.tolist())) for tree, some in zip(trees, parts, strict=True)]


def _read_out(
    network: ChartNetwork,
    projected: Tensor,
    words: Sequence[Sequence[str]],
    requests: Sequence[Request],
    calibration: Curve | None,
) -> list[Tree]:
    lengths = np.array([len(sentence) for sentence in words])
    chart = Chart.of(
        network, projected.nan_to_num(0, 0, 0), lengths, np.array([request.scheme for request in requests])
    )
    required = [(number, span) for number, request in enumerate(requests) for span in request.required]
    keys = chart.key(_spans([(number, span.start, span.end) for number, span in required]))
    best = _in_runs(lambda spans: chart.label_scores(spans)[0].amax(1))
    spans, derivation = decode(
        lengths, lambda spans: best(spans) + (_REQUIRED * np.isin(chart.key(spans), keys)).astype(np.float32)
    )
    needed = {"": derivation.roots().tolist()}
    nodes = dict(zip(chart.key(spans).tolist(), range(len(spans.starts)), strict=True)) if required else {}
    for key, (_, span) in zip(keys.tolist(), required, strict=True):
        needed.setdefault(span.label, []).append(nodes[key])
    scores, first = chart.label_scores(spans)
    labels, log_probabilities = choose_labels(network, _SHARPNESS * scores, first, needed)
    tags, first_tag = chart.tag_logits()
    confidence = calibrated(np.exp(log_probabilities), calibration)
    return derivation.trees(words, first_tag + as_array(tags).argmax(1), labels, confidence, network.schemes)
