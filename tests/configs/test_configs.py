import subprocess
import sys

import pytest
import spacy
from runs import examples_of, fit, parsed
from samples import CONTINUOUS, CROSSING, TRACED, read
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.training.initialize import init_nlp
from spacy.util import load_config, load_config_from_str

from spacy_nccp import NccpError
from spacy_nccp.configs.choosing import Census, choose_recipe
from spacy_nccp.treebanks.splits import seeded_split

SENTIMENTS = "(3 (2 It) (4 (2 is) (4 lovely)))\n(1 (2 It) (0 stinks))\n"
LOOSE_PUNCTUATION = "(ROOT (S (NN 0=Rain) (VBD 2=fell)) ($, 1=,))\n(S (NN 0=Snow) (VBD 1=fell))\n"


def test_the_shipped_configs_are_what_the_template_gives(repository, tmp_path):
    project = repository / "project"
    subprocess.run(
        [sys.executable, project / "scripts/write_configs.py", project / "configs.yml", tmp_path], check=True
    )
    shipped, written = (
        {p.name: p.read_text() for p in folder.iterdir()} for folder in (repository / "configs", tmp_path)
    )
    assert shipped == written


def test_spacy_accepts_each_shipped_config_as_it_is(repository, capsys):
    paths = [path for path in (repository / "configs").iterdir() if path.stem != "trf"]  # which has its own test
    for path in paths:
        debug_config(path)
    assert capsys.readouterr().out.count("Config is valid") == len(paths) > 10


@pytest.mark.parametrize("name", ["cm", "gm", "cb_static", "chart", "packaged", "segmentation"])
def test_spacy_can_check_the_data_of_a_shipped_config(name, configure, tmp_path, capsys):
    configure(name, CONTINUOUS * 20).to_disk(tmp_path / "config.cfg", interpolate=False)
    debug_data(tmp_path / "config.cfg", silent=False)
    assert "checks passed" in capsys.readouterr().out


def test_a_rate_that_would_fall_at_once_is_refused(configure):
    with pytest.raises(NccpError, match="total_steps"):
        init_nlp(configure("dm", **{"training.max_steps": 0, "training.optimizer.learn_rate.total_steps": None}))


@pytest.fixture
def init(run, tmp_path):
    def init(text, *options, name="trees.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        status, out, err = run("init", tmp_path / name, *options)
        assert status == 0, err
        return load_config_from_str(out).interpolate()

    return init


@pytest.mark.parametrize(
    "text, options, system",
    [
        (CONTINUOUS, [], "CM"),
        (CROSSING, [], "DM"),
        (LOOSE_PUNCTUATION, [], "CM"),
        (TRACED["passive"], [], "CM"),
        (TRACED["passive"], ["--traces", "dag"], "GM"),
        (CROSSING, ["--system", "db"], "DB"),
        (SENTIMENTS, [], "CB"),
    ],
)
def test_the_trees_decide_the_system(text, options, system, init):
    assert init(text, *options)["components"]["nccp"]["model"]["system"]["@misc"] == f"nccp.{system}.v1"


def test_the_language_and_the_size_decide_the_encoder_and_the_schedule(init):
    english, german, japanese = (init(CONTINUOUS, "--lang", lang) for lang in ("en", "DE", "ja"))
    names = [config["components"]["nccp"]["model"]["tok2vec"]["name"] for config in (english, german)]
    assert ["multilingual" in name for name in names] == [False, True] and german["nlp"]["lang"] == "de"
    assert (
        japanese["components"]["nccp"]["model"]["segment"]
        and "Character" in japanese["nlp"]["tokenizer"]["@tokenizers"]
    )
    large = init(CONTINUOUS * 4000, "--optimize", "accuracy")["training"]
    assert large["max_steps"] > english["training"]["max_steps"]
    assert large["optimizer"]["learn_rate"]["total_steps"] == large["max_steps"]
    assert (
        large["optimizer"]["learn_rate"]["initial_rate"]
        < english["training"]["optimizer"]["learn_rate"]["initial_rate"]
    )


@pytest.mark.parametrize(
    "words, steps", [(2000, 1000), (48_000, 2000), (120_000, 4000), (600_000, 10_000), (9_000_000, 40_000)]
)
def test_a_small_treebank_gets_more_passes(words, steps):
    census = Census(trees=words // 20, words=words, crossing=0, loose=0, shared=0, is_sentiment=False)
    assert choose_recipe(census, "nl", train="trees.txt", dev=None, reading={}).steps == steps


@pytest.mark.parametrize(
    "text, options",
    [(CONTINUOUS, ["--lang", "ja"]), (CROSSING, ["--system", "chart"]), (SENTIMENTS, []), (LOOSE_PUNCTUATION, [])],
)
def test_a_written_config_trains(text, options, run, tiny_bert, tmp_path):
    (tmp_path / "$5 trees.txt").write_text(text, encoding="utf-8")
    assert run("init", tmp_path / "$5 trees.txt", "--encoder", tiny_bert, "-o", tmp_path / "c.cfg", *options)[0] == 0
    fit(load_config(tmp_path / "c.cfg", overrides={"training.max_steps": 2}), tmp_path)
    assert len(spacy.load(tmp_path / "model-last")("It rained")._.parse) == 1


def test_without_a_development_set_some_trees_are_held_out(run, tiny_bert, tmp_path):
    (tmp_path / "trees.txt").write_text(CONTINUOUS)
    run("init", tmp_path / "trees.txt", "--encoder", tiny_bert, "-o", tmp_path / "c.cfg")
    trees = read(CONTINUOUS)
    assert len(examples_of(init_nlp(load_config(tmp_path / "c.cfg")))) == len(trees) - 1
    overrides = {"paths.dev": str(tmp_path / "trees.txt"), "training.max_steps": 150, "training.dropout": 0.0}
    assert parsed(fit(load_config(tmp_path / "c.cfg", overrides=overrides)), trees) == list(map(str, trees))


def test_a_split_folder_gives_both_paths_and_its_test_set_is_not_trained_on(run, tmp_path):
    for name in ("train.mrg", "Dev.mrg", "test.mrg"):
        (tmp_path / name).write_text(CONTINUOUS)
    paths = load_config_from_str(run("init", tmp_path)[1])["paths"]
    assert (paths["train"], paths["dev"]) == (str(tmp_path / "train.mrg"), str(tmp_path / "Dev.mrg"))


def test_bad_input_is_named(run, tmp_path):
    (tmp_path / "trees.txt").write_text(CONTINUOUS)
    assert "no language 'klingon'" in run("init", tmp_path / "trees.txt", "--lang", "klingon")[2]
    assert "both input and output" in run("init", tmp_path / "trees.txt", "-o", tmp_path / "trees.txt")[2]
    (tmp_path / "empty.txt").touch()
    assert "no trees" in run("init", tmp_path / "empty.txt")[2]


def test_a_seeded_split_keeps_a_repeated_sentence_in_one_part():
    trees = read("".join(f"(NP (CD {n}) (NNS owls))\n" for n in range(100)) * 2)
    parts = seeded_split(trees, ["dev", "test"])
    assert [len(own) for own in parts.values()] == [180, 10, 10]
    assert len({(name, tree.words) for name, own in parts.items() for tree in own}) == 100
    assert seeded_split(trees[::-1], ["dev", "test"])["dev"] == parts["dev"][::-1]
