import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpora import texts
from ..errors import NccpError
from ..files import STANDARD_STREAM, files_below, whole_or_nothing
from ..treebanks.docbin import dump_docs
from ..treebanks.files import write_trees
from ..treebanks.formats import format_of_suffix
from ..trees import graphs
from .options import Discontinuous, Encoding, Model, Output, Primary, To

DOCS_PER_BATCH = 512


def parse(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Text files or folders, or standard input.")
    ] = None,
    model: Model = None,
    discontinuous: Discontinuous = False,
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="One sentence a line, tokens split by spaces.")
    ] = False,
    lines: Annotated[bool, typer.Option("--lines", help="One sentence a line, not yet tokenised.")] = False,
    chunks: Annotated[bool, typer.Option("--chunks", help="Give flat base phrases, from one ply.")] = False,
    primary: Primary = False,
    to: To = None,
    output: Output = Path(STANDARD_STREAM),
    processes: Annotated[int, typer.Option(min=1, help="One process already uses all cores.")] = 1,
    gpu_id: Annotated[int, typer.Option(help="The GPU to use; -1 for the CPU.")] = -1,
    encoding: Encoding = "utf-8",
) -> None:
    """Parse text into trees, one a line. A blank line always ends a sentence."""
    paths = [file for path in files or [Path(STANDARD_STREAM)] for file in files_below(path)]
    # This also reports a missing file before the model is loaded.
    size = sum(path.stat().st_size for path in paths if str(path) != STANDARD_STREAM)
    if gpu_id >= 0 and processes > 1:
        raise NccpError("--gpu-id and --processes cannot be used together")

    import spacy

    from ..attributes.building import doc_from_words
    from ..attributes.sentences import set_sentence_starts
    from ..attributes.store import trees_of
    from ..corpora.loading import load_pipeline

    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise NccpError(str(error)) from None
    nlp, parser = load_pipeline(model, discontinuous=discontinuous)
    parser.chunks |= chunks

    def prepared(text: str) -> Any:
        if tokenized:
            return doc_from_words(nlp.vocab, texts.tokens(text))
        if not lines:
            return text
        doc = nlp.make_doc(text)
        set_sentence_starts(doc, [0])
        return doc

    split = texts.lines if tokenized or lines else texts.paragraphs
    inputs = _with_progress((text for source in texts.sources(paths, encoding) for text in split(source)), size, output)
    docs = nlp.pipe(map(prepared, inputs), batch_size=DOCS_PER_BATCH, n_process=processes)
    default = "discbracket" if parser.gives_crossing_phrases else "brackets"
    to = to or format_of_suffix(output) or ("json" if parser.gives_graphs and not primary else default)
    if to == "spacy":
        with whole_or_nothing(output) as stream:
            stream.write(dump_docs(docs))
    else:
        trees = (tree for doc in docs for tree in trees_of(doc))
        write_trees(map(graphs.primary, trees) if primary else trees, output, to)


def _with_progress(inputs: Iterable[str], size: int, output: Path) -> Iterator[str]:
    """Show a bar on a terminal, unless the trees go there too."""
    if not sys.stderr.isatty() or (str(output) == STANDARD_STREAM and sys.stdout.isatty()):
        yield from inputs
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False, transient=True) as progress:
        task = progress.add_task("Parsing", total=size or None)
        for text in inputs:
            progress.advance(task, len(text.encode()) + 1)
            yield text
