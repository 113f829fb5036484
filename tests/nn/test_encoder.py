import pytest
import torch
import transformers

from spacy_nccp.nn.encoder import Encoder
from spacy_nccp.nn.int8 import Int8Stack
from spacy_nccp.nn.pretrained import load_pretrained
from spacy_nccp.nn.storage import dump_weights, load_weights

SENTENCES = [["owls", "hunt", "."], ["the", "old", "ferry", "left", "quietly", "."], ["we", "sang", "?"]]

pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


def build(name, sample=(), **options):
    options = {"n_layers": None, "inner_width": None, "max_pieces": 64, "train_embeddings": False, **options}
    arguments, weights = load_pretrained(name, sample=sample, **options)
    encoder = Encoder(**arguments).eval()
    encoder.load_state_dict(weights)
    return encoder


@pytest.fixture(scope="module")
def encoder(tiny_bert):
    return build(tiny_bert)


@pytest.mark.parametrize("family", ["Bert", "Roberta"])
def test_agrees_with_transformers(family, tiny_bert, tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    config = getattr(transformers, f"{family}Config")(vocab_size=200, initializer_range=0.2, **sizes)
    reference = transformers.AutoModel.from_config(config).eval()
    reference.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    encoder = build(str(tmp_path))
    pieces = encoder.piecer(SENTENCES[1:2])
    states = reference(torch.from_numpy(pieces.ids)[None]).last_hidden_state[0]
    expected = (states[pieces.firsts] + states[pieces.lasts]) / 2
    torch.testing.assert_close(encoder(SENTENCES)[3:9], expected, atol=1e-4, rtol=0)


def test_int8_is_close_and_has_the_same_bits_in_any_batch(encoder):
    stack = Int8Stack(encoder.layers)
    exact, fast = encoder(SENTENCES), encoder(SENTENCES * 50, stack)[:12]
    assert 0 < (exact - fast).norm() < 0.03 * exact.norm()
    assert torch.equal(fast, torch.cat([encoder([sentence], stack) for sentence in SENTENCES]))


def test_compact_weights_are_a_fixed_point(encoder):
    compact = dump_weights(encoder.state_dict(), compact=True)
    assert dump_weights(load_weights(compact), compact=True) == compact
    assert len(compact) < 0.6 * len(dump_weights(encoder.state_dict(), compact=False))


def test_pruning_keeps_the_function_roughly(encoder, tiny_bert):
    pruned = build(tiny_bert, SENTENCES, inner_width=32)
    assert pruned.layers[0].expand.out_features == 32
    assert (pruned(SENTENCES) - encoder(SENTENCES)).norm() < 0.05 * encoder(SENTENCES).norm()


def test_every_word_of_a_long_sentence_has_its_own_pieces(encoder):
    words = ["owls", "\u200b", "z" * 5000, "[SEP]", "quietly"] * 100
    pieces = encoder.piecer([words])
    assert pieces.lengths.max() <= 64 and len(pieces.firsts) == len(words)
    assert pieces.ids[pieces.firsts].tolist() == pieces.ids[pieces.firsts[:5]].tolist() * 100
    assert (pieces.ids == pieces.ids[-1]).sum() == len(pieces.lengths)
