import json
import signal
import subprocess
import sys
from functools import partial

import pytest
from samples import CONTINUOUS, CROSSING, read

from spacy_nccp import read_trees

OWLS = "(S (NP (NNS Owls)) (VP (VBP hunt) (NP (NNS mice))) (. .))\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.txt").write_text(CONTINUOUS)
    (tmp_path / "crossing.txt").write_text(CROSSING)
    (tmp_path / "wide.txt").write_text("Owls hunt.", encoding="utf-16")


@pytest.fixture(autouse=True)
def loaded_once(nlp, crossing_nlp, monkeypatch):
    from spacy_nccp.corpora import loading

    def load(model, *, discontinuous, original=loading.load_pipeline):
        pipeline = crossing_nlp if discontinuous else nlp
        return original(model, discontinuous=discontinuous) if model else (pipeline, pipeline.get_pipe("nccp"))

    monkeypatch.setattr(loading, "load_pipeline", load)


def test_parse(run):
    assert run("parse", stdin="\ufeffOwls hunt\r\nmice. Owls hunt mice.\r\n \r\n") == (0, OWLS * 2, "")
    assert "(WP 0=What)" in run("parse", "--discontinuous", stdin="What did she say?")[1]


@pytest.mark.parametrize(
    ("flag", "text"), [("--tokenized", "Go  . -LRB- Now )\n\nYes"), ("--lines", "Go. (Now)\n\nYes")]
)
def test_parse_one_sentence_a_line(run, flag, text):
    assert [one.words for one in read(run("parse", flag, stdin=text)[1])] == [("Go", ".", "(", "Now", ")"), ("Yes",)]


@pytest.mark.parametrize("suffix", ["json", "export", "xml", "spacy"])
def test_parse_a_folder_into_a_file(run, tmp_path, suffix):
    (tmp_path / "texts").mkdir()
    for name in "ab":
        (tmp_path / "texts" / name).write_text("Owls hunt mice.")
    assert run("parse", "texts", "-o", f"out.{suffix}") == (0, "", "")
    assert [f"{one}\n" for one in read_trees(f"out.{suffix}")] == [OWLS] * 2


def test_parse_in_several_processes():
    command = [sys.executable, "-m", "spacy_nccp", "parse", "--processes", "2"]
    assert subprocess.run(command, input="Owls hunt mice.\n\n" * 3, capture_output=True, text=True).stdout == OWLS * 3


def test_convert_and_evaluate(run):
    assert run("convert", "crossing.txt", "crossing.xml") == (0, "", "")
    assert run("convert", "crossing.xml", "-", "--to", "discbracket")[1] == CROSSING.lstrip()
    run("convert", "crossing.xml", "flat.mrg", "--continuous")
    scores = json.loads(run("evaluate", "crossing.xml", "flat.mrg", "--json")[1])
    assert (scores["disc_f1"], scores["f1"], scores["tags"], scores["convention"]) == (0, 81.82, 100, "disco-dop")
    assert "f1             100.00" in run("evaluate", "plain.txt", "-", stdin=CONTINUOUS)[1]


def test_convert_reports_what_it_could_not_resolve(run):
    status, out, err = run("convert", "-", "-", "--traces", "discontinuous", stdin="(S (NP (-NONE- *T*-1)) (VB go))")
    assert (status, out, err) == (0, "(S (VB 0=go))\n", "nccp: trace without an antecedent: 1\n")


def test_query(run):
    assert run("query", "NP < DT", "plain.txt", "crossing.txt", "--count")[1] == "5\n"
    assert run("query", "PP < NP=object", "plain.txt", "--name", "object", "--text")[1] == "night\nthe pond\n"


@pytest.mark.parametrize(
    ("suffix", "mark"), [("svg", "<svg"), ("html", "<section>"), ("tex", "{forest}"), ("txt", "┴")]
)
def test_draw(run, tmp_path, suffix, mark):
    assert run("draw", "plain.txt", "-o", f"out.{suffix}", "--first", 2, "--limit", 1)[0] == 0
    picture = (tmp_path / f"out.{suffix}").read_text()
    assert mark in picture and "Owls" in picture and "ferry" not in picture and "shed" not in picture


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parse missing.txt", "missing.txt: No such file"),
        ("parse wide.txt", "--encoding utf-16"),
        ("parse plain.txt --model nowhere", "nowhere is neither"),
        ("parse plain.txt --to alpino", "cannot write the format 'alpino'"),
        ("convert crossing.txt out.mrg", "tree 1: it has crossing phrases"),
        ("convert wide.txt out.mrg", "not utf-8"),
        ("convert plain.txt out.mrg --encoding klingon", "no encoding 'klingon'"),
        ("evaluate plain.txt crossing.txt", "tree 1: the gold tree has 7 words"),
        ("evaluate plain.txt -", "the predicted trees end after 0"),
        ("query NP< plain.txt", "column 4"),
        ("draw plain.txt -o out.png", "must end in"),
    ],
)
def test_a_mistake_gives_one_line_and_no_file(run, tmp_path, arguments, message):
    status, _, err = run(*arguments.split())
    assert status == 1 and message in err.splitlines()[-1]
    assert not list(tmp_path.glob("*out*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("convert plain.txt", "'OUT'"), ("convert plain.txt out --traces some", "--traces"), ("prase", "prase")],
)
def test_a_wrong_command_line_gives_one_line(run, arguments, message):
    status, out, err = run(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interrupted_conversion_leaves_the_old_file(tmp_path, stop):
    (tmp_path / "out.mrg").write_text("before")
    command = [sys.executable, "-m", "spacy_nccp", "convert", "-", "out.mrg"]
    # A shell starts background jobs with SIGINT ignored, and children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        process.stdin.write(CONTINUOUS.encode() * 2000)  # more than a pipe holds, so the output has begun
        process.stdin.flush()
        process.send_signal(getattr(signal, stop))
        assert process.wait() != 0 and not process.stderr.read()
    assert (tmp_path / "out.mrg").read_text() == "before"
    assert len(list(tmp_path.glob(".out*"))) == (stop == "SIGKILL")
