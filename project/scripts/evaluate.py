"""Score a trained pipeline. Further options override its config, as in --corpora.dev.given words."""

import time
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from held_out import read_examples
from spacy.cli._util import import_code, parse_config_overrides
from spacy.scorer import Scorer
from spacy.training import Example

from spacy_nccp import chunk
from spacy_nccp.attributes.building import doc_from_trees
from spacy_nccp.attributes.store import trees_of
from spacy_nccp.corpora.loading import load_pipeline
from spacy_nccp.pipeline.scorer import judge_phrases
from spacy_nccp.plies.calibration import calibration_error

app = typer.Typer(add_completion=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def main(
    context: typer.Context,
    model: Path,
    corpus: Path,
    output: Path | None = None,
    int8: bool = True,
    chunks: Annotated[bool, typer.Option(help="Score base phrases from one ply.")] = False,
    code: Annotated[Path | None, typer.Option(help="A Python file with functions that the config names.")] = None,
    gpu_id: int = -1,
) -> None:
    import_code(code)
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp, parser = load_pipeline(model, discontinuous=False)
    parser.int8, parser.chunks = int8, chunks
    examples = read_examples(nlp, corpus, parse_config_overrides(context.args))
    for example in examples if chunks else ():
        chunked = doc_from_trees(nlp.vocab, list(map(chunk, trees_of(example.reference))))
        chunked.user_data.update(example.predicted.user_data)
        example.reference = chunked
    nlp(examples[0].predicted.copy())
    start = time.process_time()
    docs = list(nlp.pipe(example.predicted for example in examples))
    results: dict[str, Any] = {"sentences/s on one core": round(len(docs) / (time.process_time() - start))}
    examples = [Example(doc, example.reference) for doc, example in zip(docs, examples, strict=True)]
    for scheme, found in parser.score(examples)["const_per_scheme"].items():
        results[scheme] = {name: round(100 * score, 2) for name, score in found.items()}
    results["word F1"] = round(100 * Scorer.score_tokenization(examples)["token_f"], 2)
    if results["word F1"] == 100:
        error = calibration_error(*judge_phrases((example.reference for example in examples), docs))
        results["calibration error"] = round(100 * error, 2)
    for name, value in results.items():
        print(f"{name}: {value}")
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(output, results)


if __name__ == "__main__":
    app()
