import compare_systems
import numpy as np
import stored_vectors
from runs import fit, parsed
from samples import CONTINUOUS, read
from spacy.util import load_config

from spacy_nccp.layers.architectures import build_encoder
from spacy_nccp.sentences.text import Text


def test_stored_vectors_are_the_encoders_in_any_order(tiny_bert, tmp_path):
    sentences = [tree.words for tree in read(CONTINUOUS)]
    stored_vectors.store_vectors(tiny_bert, sentences, tmp_path)
    text, encoder = Text.of_words(sentences[::-2]), build_encoder(tiny_bert)
    encoder.start(text)
    found = stored_vectors.StoredVectors(tmp_path).predict(text)
    np.testing.assert_allclose(found, encoder.predict(text), atol=0.01)


def test_the_systems_share_one_schedule_and_learn_from_stored_vectors(tiny_bert, tmp_path, monkeypatch):
    for part in ("train", "dev", "test"):
        (tmp_path / f"{part}.txt").write_text(CONTINUOUS)
    (tmp_path / "cb").mkdir()
    (tmp_path / "cb" / "scores.json").touch()
    commands = []
    monkeypatch.setattr(compare_systems, "python", lambda *arguments: commands.append(arguments))
    compare_systems.main(tiny_bert, tmp_path, tmp_path)

    paths = [command[3] for command in commands if "train" in command]
    assert [path.parent.name for path in paths] == compare_systems.SYSTEMS[1:]
    for setting in ("optimizer", "batcher", "max_steps"):
        assert len({str(load_config(path)["training"][setting]) for path in paths}) == 1

    overrides = {"training.max_steps": 80, "training.dropout": 0.0, "training.optimizer.learn_rate.warmup_steps": 1}
    overrides |= {f"paths.{part}": str(tmp_path / f"{part}.txt") for part in ("train", "dev")}
    trees = read(CONTINUOUS)
    assert parsed(fit(load_config(paths[0], overrides | {"training.eval_frequency": 80})), trees) == list(
        map(str, trees)
    )
