import string
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from samples import CONTINUOUS, CROSSING, read

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """Unpacks a real corpus from the folder `shared` beside the checkout, and skips where there is none."""
    import shutil

    folder = tmp_path_factory.mktemp("corpora")

    def unpack(name):
        archive = REPOSITORY.parent / "shared" / "data" / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip(f"{name} is not at hand")
        if not (folder / name).exists():
            shutil.unpack_archive(archive, folder, filter="data")
        return folder / name

    return unpack


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A random BERT in a folder, so that training needs no download."""
    import tokenizers
    import torch
    import transformers

    words = sorted({word.lower() for tree in read(CONTINUOUS + CROSSING) for word in tree.words if word.isalpha()})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".?", *string.ascii_lowercase]
    pieces = list(dict.fromkeys([*pieces, *(f"##{letter}" for letter in string.ascii_lowercase), *words]))
    folder = tmp_path_factory.mktemp("tiny-bert")
    backend = tokenizers.BertWordPieceTokenizer({piece: i for i, piece in enumerate(pieces)})
    backend.save(str(folder / "tokenizer.json"))
    transformers.BertTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), model_max_length=512).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.BertConfig(vocab_size=len(pieces), initializer_range=0.1, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def _packaged(**config):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("nccp", config=config)
    return nlp


@pytest.fixture(scope="session")
def nlp():
    return _packaged()


@pytest.fixture(scope="session")
def crossing_nlp():
    return _packaged(discontinuous=True)


@pytest.fixture
def run(monkeypatch, capsysbinary):
    """Runs `nccp` in this process. RETURNS: The exit status, standard output and standard error."""
    import io

    from spacy_nccp.cli import main

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["nccp", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = (stream.decode() for stream in capsysbinary.readouterr())
        status = stop.value.code
        return (1, out, err + status) if isinstance(status, str) else (status, out, err)

    return run


@pytest.fixture
def configure(repository, tiny_bert, tmp_path):
    """Gives a shipped config, cut down to learn a few trees in seconds. An override of None is left out."""
    from runs import LISTENING
    from spacy.util import load_config

    def configure(name, text=CONTINUOUS, steps=120, **more):
        (tmp_path / "trees.txt").write_text(text, encoding="utf-8")
        path = repository / "configs" / f"{name}.cfg"
        encoder = "components.transformer.model" if name in LISTENING else "components.nccp.model.tok2vec"
        overrides = {
            "paths.train": str(tmp_path / "trees.txt"),
            "paths.dev": str(tmp_path / "trees.txt"),
            f"{encoder}.name": None if name == "cb_static" else tiny_bert,
            "components.nccp.model.width": 48,
            "components.nccp.model.context_width": 32 if "context_width" in path.read_text() else None,
            "components.nccp.model.learn_rate_scale": 5.0,
            "training.dropout": 0.0,
            "training.max_steps": steps,
            "training.eval_frequency": steps,
            "training.optimizer.learn_rate.initial_rate": 2e-3,
            "training.optimizer.learn_rate.warmup_steps": 1,
            "training.optimizer.learn_rate.total_steps": steps + 1,
        }
        return load_config(
            path, overrides={key: value for key, value in (overrides | more).items() if value is not None}
        )

    return configure
