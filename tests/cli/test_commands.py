import json
import re
import signal
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pytest
from samples import CONTINUOUS, CROSSING, read

from spacy_nccp import read_trees

OWLS = "(S (NP (NNS Owls)) (VP (VBP hunt) (NP (NNS mice))) (. .))\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, loaded_once):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.txt").write_text(CONTINUOUS)
    (tmp_path / "crossing.txt").write_text(CROSSING)
    (tmp_path / "short.txt").write_text(CONTINUOUS.strip().splitlines()[0])
    (tmp_path / "wide.txt").write_text("Owls hunt.", encoding="utf-16")


def test_version_is_the_installed_release(run):
    assert run("--version") == (0, f"spacy-nccp {version('spacy-nccp')}\n", "")


def test_parse(run):
    assert run("parse", stdin="\ufeffOwls hunt\r\nmice. Owls hunt mice.\r\n \r\n") == (0, OWLS * 2, "")
    assert "(WP 0=What)" in run("parse", "--discontinuous", stdin="What did she say?")[1]


@pytest.mark.parametrize(
    ("flag", "text"), [("--tokenized", "\nGo  . -LRB- Now )\n \t\r\nYes\n\n"), ("--lines", "\nGo. (Now)\n \r\nYes\n\n")]
)
@pytest.mark.parametrize("format", ["brackets", "discbracket", "json"])
def test_output_line_n_is_input_line_n(run, flag, text, format):
    lines = run("parse", flag, "--to", format, stdin=text)[1].splitlines()
    words = [line and read(line, format)[0].words for line in lines]
    assert words == ["", ("Go", ".", "(", "Now", ")"), "", ("Yes",), ""]


def test_formats_without_lines_keep_the_lines_numbers(run):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    for name in ("out.export", "out.xml", "out.conllu", "out.spacy"):
        assert run("parse", "--lines", "-o", name, stdin="\nGo\n\nYes") == (0, "", "")
    assert [one.name for name in ("out.export", "out.xml") for one in read_trees(name)] == ["2", "4", "s2", "s4"]
    assert re.findall("sent_id = (.*)", Path("out.conllu").read_text()) == ["2", "4"]
    assert [doc.text for doc in DocBin().from_disk("out.spacy").get_docs(Vocab())] == ["", "Go", "", "Yes"]
    assert [one.words for one in read_trees("out.spacy")] == [("Go",), ("Yes",)]


def test_every_text_in_a_folder_is_parsed(run):
    Path("texts").mkdir()
    for name in ("a.txt", "copyright.txt", "license.txt", "README.txt"):
        Path("texts", name).write_text("Owls hunt mice.")
    assert run("parse", "texts") == (0, OWLS * 4, "")


@pytest.mark.parametrize("suffix", ["json", "export", "xml", "spacy"])
def test_parse_a_folder_into_a_file(run, tmp_path, suffix):
    (tmp_path / "texts").mkdir()
    for name in "ab":
        (tmp_path / "texts" / name).write_text("Owls hunt mice.")
    assert run("parse", "texts", "-o", f"out.{suffix}") == (0, "", "")
    assert [f"{one}\n" for one in read_trees(f"out.{suffix}")] == [OWLS] * 2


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


def test_convert_says_once_what_the_target_cannot_hold(run):
    Path("rich.export").write_text(
        "#BOS 7\nSie sie PPER Nom SB 500\n#500 -- NP -- OA 501\n#501 -- S -- -- 0\n#EOS 7\n" * 2
    )
    status, out, err = run("convert", "rich.export", "-")
    assert (status, out, err.count("\n")) == (0, "(S (NP (PPER Sie)))\n" * 2, 1)
    assert re.findall(r"(?:the|,) ([a-z ]+) \(2 trees\)", err.split("lacks")[1]) == [
        "function tags",
        "edge labels of words",
        "lemmas",
        "morphology",
        "sentence names",
    ]
    _, out, err = run("convert", "rich.export", "-", "--functions")
    assert out == "(S (NP-OA (PPER Sie)))\n" * 2 and "function tags" not in err
    assert run("convert", "rich.export", "rich.json") == (0, "", "")
    assert "sentiments (1 tree)" in run("convert", "-", "out.mrg", "--sentiment", stdin="(3 (2 a) (4 b))")[2]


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
        ("evaluate plain.txt -", "no trees in standard input"),
        ("evaluate plain.txt short.txt", "the predicted trees end after 1"),
        ("parse plain.txt --scheme klingon", "no scheme 'klingon'; it has continuous, discontinuous"),
        ("parse plain.txt --scheme continuous --discontinuous", "'continuous' has no discontinuous phrases"),
        ("analyze --model packaged --scheme klingon", "no scheme 'klingon'"),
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
