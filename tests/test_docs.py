"""The manual's examples run, page by page. Its Python prints what the `# →` comments say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import pytest
import spacy
import write_api
from manual import examples
from samples import CONTINUOUS, CROSSING, JAPANESE, OPINIONS, read

from spacy_nccp import read_trees, write_trees

PYTHON, SHELL = examples("python"), examples("sh")

# What each page's commands must leave or print. CI itself runs the README's.
RESULTS = {
    "analysis.md": ("plots/length.svg", "F1 by label"),
    "command-line.md": ("novels.export", ""),
    "complexity.md": ("complexity.csv", "CN/C,relatives,past"),
    "languages.md": ("trained/model-best/nccp/model", "子"),
    "pictures.md": ("story.html", ""),
    "recipes.md": ("trained/model-best/nccp/model", "SPAN F"),
    "search.md": ("trees.mrg", "treebank/a\t2\t\tnight"),
    "sentiment.md": ("trained/model-best/nccp/model", "SENTIMENT"),
    "training.md": ("trained/model-best/nccp/model", "CONST_F"),
}
TRACED = """
(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP she)) (VP (VB say) (NP (-NONE- *T*-1)))) (. ?))
(S (NP-SBJ-1 (NNS Owls)) (VP (VBD were) (VP (VBN seen) (NP (-NONE- *-1)))) (. .))
"""
FILES = {
    CONTINUOUS: "trees.mrg gold.mrg predicted.mrg dev.mrg treebank/a train/a en/train en/dev",
    CROSSING: "nl/train nl/dev",
    JAPANESE: "ja/train ja/dev train.psd dev.psd",
    OPINIONS: "sst/train.txt sst/dev.txt",
    "Owls hunt at night. We waited.": "story.txt novels/a.txt corpora/unlabelled/a.txt",
    "# Owls\n\nWe *waited*.": "essays/a.md",
    "<h1>Owls</h1><p>It <b>rained</b>.": "essays/b.html",
    "#begin document (a); part 000\na 0 0 Go VB (TOP(S(VP*))) -\n\n#end document\n": "ontonotes/a.gold_conll",
    "# text = Go.\n1\tGo\t_\t_\tVB\t_\t_\t_\t_\t_\n": "corpora/gum/train.conllu corpora/gum/dev.conllu",
    CONTINUOUS + TRACED: " ".join(f"corpora/{a}/{b}.txt" for a in ("masc", "craft") for b in ("train", "dev", "test")),
}


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    for text, names in FILES.items():
        for path in map(Path, names.split()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    for name in ("predicted.json", "dev.export"):
        write_trees(read(CONTINUOUS), name)
    essay = docx.Document()
    essay.add_paragraph("The ferry left.")
    essay.save("essays/c.docx")
    return tmp_path


@pytest.fixture
def shell(workplace, repository, tiny_bert):
    """Runs commands as typed, except that training takes two steps on a tiny encoder. RETURNS: What they print."""
    shutil.copytree(repository / "configs", "configs")
    overrides = f"--components.nccp.model.tok2vec.name {tiny_bert} --training.max_steps 2 --training.eval_frequency 1"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "SPACY_CONFIG_OVERRIDES": overrides}

    def shell(commands, folder="."):
        command = ["bash", "-euo", "pipefail", "-c", commands.replace("~/", f"{workplace}/")]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return done.stdout

    return shell


@pytest.mark.parametrize("page", PYTHON)
def test_python(page, workplace, capsys, monkeypatch):
    def load(name, original=spacy.load):
        """spaCy's own pipelines are not on PyPI. An untrained dependency parser stands in for one."""
        if not str(name).startswith("en_core_web"):
            return original(name)
        nlp = spacy.blank("en")
        nlp.add_pipe("parser").add_label("dep")
        nlp.initialize()
        return nlp

    monkeypatch.setattr(spacy, "load", load)
    exec(PYTHON[page], {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# → (.*)", PYTHON[page])


@pytest.mark.parametrize("page", [page for page in SHELL if page not in ("README.md", "distillation.md")])
def test_shell(page, shell):
    file, printed = RESULTS[page]
    output = shell(re.sub("nccp distribute .*", "", SHELL[page]))  # the cluster's tests have that one
    assert printed in output and Path(file).stat().st_size
    if page == "recipes.md":
        check_recipes(output)


def check_recipes(output):
    rows = Path("complexity.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [row.split(",")[:3] for row in rows] == [
        ["essays/a.md", "3", "2"],
        ["essays/b.html", "3", "2"],
        ["essays/c.docx", "3", "1"],
    ]
    assert "essays.json\t2\tessays/a.md:3:8-20\twaited\n" in output and "essays/c.docx\t1\n" in output
    assert Path("ontonotes.mrg").read_text() == "(S (VP (VB Go)))\n" and "Owls" in output


def test_the_workflow_distils_a_pipeline_that_installs_and_loads(shell, repository):
    shutil.copytree(repository / "project" / "scripts", "project/scripts")
    shutil.copytree(repository / "project" / "sources", "project/sources")
    for name in ("project.yml", "sources.yml"):
        shutil.copy(repository / "project" / name, "project")
    Path("project/scripts/convert_trf.py").write_text("")  # it has a test of its own, and the tiny encoder stands in
    Path("spacy_nccp/models/en").mkdir(parents=True)
    shell(SHELL["distillation.md"], "project")
    assert all(Path("spacy_nccp/models/en", name).stat().st_size for name in ("model", "sentences"))
    shell("python -m pip install --no-deps --no-index --target site packages/*/dist/*.whl", "project")
    (metadata,) = Path("project/site").glob("*.dist-info/METADATA")
    assert re.search("Requires-Dist: spacy.nccp", metadata.read_text("utf-8"))
    shell("PYTHONPATH=site nccp parse ../story.txt --model en_nccp_masc -o story.mrg", "project")
    assert [tree.words[0] for tree in read_trees("project/story.mrg")] == ["Owls", "We"]


def test_overrides_reach_training_as_the_manual_writes_them(shell, repository):
    (option,) = re.findall(r"`(--vars.overrides .*?)`", (repository / "docs" / "training.md").read_text("utf-8"))
    shutil.copy(repository / "project" / "project.yml", ".")
    assert "progress --training.dropout 0.2" in shell(f"spacy project run train . --dry {option}")


def test_the_api_reference_is_what_the_source_says(repository, tmp_path):
    write_api.main(tmp_path / "api.md")
    assert (repository / "docs" / "api.md").read_text("utf-8") == (tmp_path / "api.md").read_text("utf-8")


def test_every_link_in_the_manual_leads_somewhere(repository):
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [
        *repository.glob("*.md"),
        *repository.glob("docs/*.md"),
        repository / "spacy_nccp/models/en/README.md",
    ]:
        text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, name, anchor)
