import compare_systems
from spacy.util import load_config


def test_the_systems_differ_in_neither_encoder_nor_schedule_and_scored_ones_are_passed_over(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(compare_systems, "python", lambda *arguments: commands.append(arguments))
    (tmp_path / "cb").mkdir()
    (tmp_path / "cb" / "scores.json").touch()
    compare_systems.main(tmp_path, tmp_path)

    configs = [load_config(command[3]) for command in commands if "train" in command]
    assert len(configs) == len(compare_systems.SYSTEMS) - 1
    for config in configs:
        assert config["components"]["nccp"]["model"]["tok2vec"]["@architectures"] == "nccp.Encoder.v1"
        for section in ("optimizer", "batcher", "max_steps"):
            assert config["training"][section] == configs[0]["training"][section]
