"""Score a trained pipeline on gold tokens, with and without int8."""

import time
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from held_out import read_examples
from spacy.training import Example

from spacy_nccp.pipeline.scorer import judge_phrases
from spacy_nccp.plies.calibration import calibration_error


def main(model: Path, corpus: Path, output: Annotated[Path, typer.Option()], gpu_id: int = -1) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.load(model)
    examples = read_examples(nlp, corpus)
    parser: Any = nlp.get_pipe("nccp")
    results: dict[str, Any] = {}
    for mode in ("int8", "float"):
        parser.int8 = mode == "int8"
        docs = [example.predicted.copy() for example in examples]
        nlp(docs[0].copy())
        start = time.perf_counter()
        docs = list(nlp.pipe(docs))
        results[f"sentences/s, {mode}"] = round(len(docs) / (time.perf_counter() - start))
        scores = parser.score(Example(doc, e.reference) for doc, e in zip(docs, examples, strict=True))
        for scheme, found in scores["const_per_scheme"].items():
            results[f"{scheme}, {mode}"] = {k: round(100 * v, 2) for k, v in found.items()}
        error = calibration_error(*judge_phrases((example.reference for example in examples), docs))
        results[f"calibration error, {mode}"] = round(100 * error, 2)
    for name, value in results.items():
        print(f"{name}: {value}")
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, results)


if __name__ == "__main__":
    typer.run(main)
