from pathlib import Path
from typing import Annotated

import typer

from ..configs.choosing import Census, Goal, choose_recipe
from ..configs.recipe import Parser
from ..errors import NccpError
from ..files import STANDARD_STREAM, check_output, whole_or_nothing
from ..treebanks.repairs import Repairs
from .options import Encoding, Output, SkipMalformed, Traces, tell
from .reading import read_prepared


def init(
    treebank: Annotated[Path, typer.Argument(help="A file or a folder. One that holds train and dev gives both.")],
    lang: Annotated[str, typer.Option("--lang", "-l", help="spaCy's code for the language, or xx.")] = "en",
    output: Output = Path(STANDARD_STREAM),
    dev: Annotated[Path | None, typer.Option(help="By default, a twentieth of the treebank is held out.")] = None,
    optimize: Annotated[Goal, typer.Option(help="A small encoder, or a base-size one.")] = "efficiency",
    system: Annotated[Parser | None, typer.Option(case_sensitive=False, help="By default, the trees decide.")] = None,
    encoder: Annotated[str | None, typer.Option(help="A base-size BERT or RoBERTa model, or its folder.")] = None,
    traces: Traces = "drop",
    repair: Annotated[Repairs | None, typer.Option(help="Mend this corpus's known faults.")] = None,
    encoding: Encoding = "utf-8",
    skip_malformed: SkipMalformed = False,
) -> None:
    """Write a config for `spacy train`. Its system, encoder and schedule fit the treebank."""
    if str(treebank) == STANDARD_STREAM:
        raise NccpError("training reads the treebank again, so it must be a file or a folder")
    train, dev = _part(treebank, "train") or treebank, dev or _part(treebank, "dev")
    if dev and train == treebank and dev.resolve().is_relative_to(treebank.resolve()) and treebank.is_dir():
        raise NccpError(f"{dev} is inside the training set. Name the training set's own file or folder")
    check_output(output, [train, *filter(None, [dev])])
    skip_malformed = skip_malformed or repair is not None
    trees = read_prepared([train], None, encoding, skip_malformed=skip_malformed, traces=traces, repair=repair)
    recipe = choose_recipe(
        Census.of(trees),
        _language(lang),
        train=str(train.resolve()),
        dev=str(dev.resolve()) if dev else None,
        reading={"traces": traces, "repair": repair, "encoding": encoding, "skip_malformed": skip_malformed},
        goal=optimize,
        parser=system,
        encoder=encoder,
    )
    with whole_or_nothing(output) as file:
        file.write(recipe.render().encode())
    tell(f"{recipe.parser} on {recipe.encoder['name']}, for {recipe.steps} steps. Next, `spacy train CONFIG -o FOLDER`")


def _part(folder: Path, name: str) -> Path | None:
    """The file or folder of this name in a treebank that comes split."""
    found = [path for path in folder.iterdir() if path.name.split(".")[0].lower() == name] if folder.is_dir() else []
    if len(found) > 1:
        raise NccpError(f"{folder} has several {name} sets. Name the training set, and give the other as --dev")
    return found[0] if found else None


def _language(code: str) -> str:
    from spacy.util import get_lang_class

    try:
        return get_lang_class(code.lower()).lang or code
    except ImportError:
        raise NccpError(f"spaCy has no language {code!r}. Use a code such as de, or xx for any language") from None
