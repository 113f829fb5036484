"""What a release stored must open in every later one. Add a folder for each new format version, and change none.

A folder has only the formats that have that version.
"""

import shutil
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest
import spacy
import torch
from runs import fit
from samples import CONTINUOUS, CROSSING, graphs_of, read, shape
from spacy.tokens import DocBin

from spacy_nccp import read_trees
from spacy_nccp.attributes import register_attributes
from spacy_nccp.decoders.protocol import Encoded, ParseOptions
from spacy_nccp.plies.constraints import Request
from spacy_nccp.sentences.places import Page
from spacy_nccp.sentences.tokens import Tokens
from spacy_nccp.training.distillation.lessons import read_lessons, read_teacher
from spacy_nccp.training.step import Step

EXPECTED = list(map(shape, [read(CONTINUOUS)[1], read(CROSSING)[0], *graphs_of("passive")]))


def each_version(name):
    paths = sorted(Path(__file__).with_name("stored").glob(f"*/{name}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.parent.name)


def check(trees):
    assert list(map(shape, trees)) == EXPECTED
    assert all(sum(tree.root.head_weights) == pytest.approx(1) and 0 < tree.root.confidence <= 1 for tree in trees)


@each_version("pipeline")
def test_pipeline(path):
    docs = spacy.load(path).pipe(["Owls hunt at night. What did she say?", "The gate was painted"])
    check([tree for doc in docs for tree in doc._.parse])


@each_version("pipeline")
def test_a_pipeline_that_was_saved_with_another_packaged_model_keeps_its_own(path, tmp_path):
    config = spacy.util.load_config(shutil.copytree(path, tmp_path / "saved") / "config.cfg")
    config["components"]["nccp"]["model"] = {"@architectures": "nccp.Packaged.v1"}
    config.to_disk(tmp_path / "saved/config.cfg")
    docs = spacy.load(tmp_path / "saved").pipe(["Owls hunt at night. What did she say?", "The gate was painted"])
    check([tree for doc in docs for tree in doc._.parse])


@each_version("docs.spacy")
def test_docs(path):
    register_attributes()
    docs = DocBin().from_disk(path).get_docs(spacy.blank("xx").vocab)
    check([tree for doc in docs for tree in doc._.parse])


@each_version("trees.jsonl")
def test_trees(path):
    *parsed, opinion = read_trees(path)
    check(parsed)
    assert [phrase.sentiment for phrase in opinion.root.walk()] == [4, 2, 3]


@each_version("lessons")
def test_lessons_give_their_teachers_trees(path):
    teacher, trees = read_teacher(path).module, []
    for words, vectors, _ in sorted(read_lessons(path), key=lambda lesson: "OWT".index(lesson.words[0][0])):
        batch = Encoded(torch.from_numpy(vectors).float(), np.array([len(words)]), [Request(0, True, sharing=True)])
        with torch.no_grad():
            (packed,) = teacher.parse_leaves(batch._replace(vectors=teacher.leaves_of_projected(batch)), ParseOptions())
        trees.append(packed.unpack(words))
    check(trees)


@each_version("progress")
def test_a_run_goes_on_after_its_fourth_step(path, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(path.parent, tmp_path / "run"))
    Path("trees.txt").write_text("(S (NP (NNS Owls)) (VP (VBP hunt)))\n")
    overrides = {"paths.train": "trees.txt", "paths.dev": "trees.txt", "paths.progress": "progress"}
    overrides |= {"initialize.components.nccp.checkpoint": "pipeline", "training.max_steps": 5}
    steps, run = [], Step.run
    monkeypatch.setattr(Step, "run", lambda *arguments: steps.append(None) or run(*arguments))
    nlp = fit(spacy.util.load_config("pipeline/config.cfg", overrides=overrides))
    assert len(steps) == 2
    assert str(nlp("Owls hunt")._.parse) == "(S (NP (NNS Owls)) (VP (VBP hunt)))"


def test_a_stored_sentence_classifier_is_shown_what_it_was_trained_on():
    """Its weights mean nothing with other evidence, so a change to that needs a new version of the model format."""
    text = 'Steps:\n  1. Ask Dr. Lee (she knows. Or not.) "Why?" he\nasked.[2] it rained…\n\nThe End'
    places = Page(Tokens([spacy.blank("en")(text)])).places()
    assert crc32(repr([column.tolist() for column in places]).encode()) == 116124259
