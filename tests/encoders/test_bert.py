import numpy as np
import pytest
import torch
import transformers

from spacy_nccp import NccpError
from spacy_nccp.encoders.bert import Bert
from spacy_nccp.encoders.gpt2 import Gpt2
from spacy_nccp.encoders.pretrained import load_bert, load_gpt2
from spacy_nccp.encoders.words import Words
from spacy_nccp.layers.weights import Weights, dump_weights, load_weights
from spacy_nccp.runtime.quantisation import measuring_inputs
from spacy_nccp.runtime.tracing import accelerated

SENTENCES = [["owls", "hunt", "."], ["the", "old", "ferry", "left", "quietly", "."], ["we", "sang", "?"]]
WORDS = Words.of(SENTENCES)

pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


def build(name, sample=(), **options):
    options = {"n_layers": None, "inner_width": None, "max_pieces": 64, "train_embeddings": False, **options}
    arguments, weights = load_bert(name, sample, **options)
    encoder = Bert(**arguments).eval()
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
    pieces = encoder.piecer(Words.of(SENTENCES[1:2]))
    states = reference(torch.from_numpy(pieces.ids)[None]).last_hidden_state[0]
    expected = (states[pieces.firsts] + states[pieces.lasts]) / 2
    torch.testing.assert_close(encoder(WORDS)[3:9], expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("fixed", [False, True])
def test_int8_is_close_and_has_the_same_bits_in_any_batch(encoder, fixed):
    with measuring_inputs(encoder) as scales:
        exact = encoder(WORDS).numpy()
    np.testing.assert_allclose(accelerated(encoder, int8=False, scales={})(WORDS), exact, atol=1e-4)
    int8 = accelerated(encoder, int8=True, scales=scales if fixed else {})
    fast = int8(Words.of(SENTENCES * 50))[:12]
    assert 1e-4 < np.linalg.norm(exact - fast) / np.linalg.norm(exact) < 0.03
    assert np.array_equal(fast, np.concatenate([int8(Words.of([sentence])) for sentence in SENTENCES]))


def test_an_outlying_channel_is_smoothed_and_costs_the_others_no_precision(tiny_bert):
    encoder = build(tiny_bert)
    encoder.norm.weight[0] *= 300
    encoder.layers[0].qkv.weight[:, 0] /= 300
    encoder.layers[0].attention_norm.weight[0] /= 30
    with measuring_inputs(encoder) as scales:
        exact = encoder(WORDS).numpy()
    assert [np.ptp(scales[f"layers.0.{name}.weight"].steps) > 0 for name in ("qkv", "attended")] == [True, False]
    assert np.linalg.norm(exact - accelerated(encoder, int8=True, scales=scales)(WORDS)) < 0.03 * np.linalg.norm(exact)


def test_padding_in_training_changes_nothing(encoder):
    with torch.enable_grad():
        padded = encoder(WORDS)
    torch.testing.assert_close(padded, encoder(WORDS), atol=1e-5, rtol=0)


@pytest.mark.parametrize("fixed", [False, True])
def test_compact_weights_are_a_fixed_point(encoder, fixed):
    with measuring_inputs(encoder) as scales:
        encoder(WORDS)
    weights = Weights(encoder.state_dict(), scales if fixed else {})
    compact = dump_weights(weights, compact=True)
    assert dump_weights(load_weights(compact), compact=True) == compact
    assert len(compact) < 0.6 * len(dump_weights(weights, compact=False))


def test_what_is_not_reproduced_is_refused(tiny_bert, tmp_path, monkeypatch):
    transformers.AutoModel.from_pretrained(tiny_bert, is_decoder=True).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    with pytest.raises(NccpError, match="plain bert"):
        build(str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr("spacy_nccp.encoders.bert.functional", type("Other", (), {"gelu": torch.tanh}))
        with pytest.raises(NccpError, match="does not give the same vectors"):
            build(tiny_bert)
    monkeypatch.setattr(transformers.AutoTokenizer, "from_pretrained", lambda _: transformers.ByT5Tokenizer())
    with pytest.raises(NccpError, match="tokenizer written in Python"):
        build(tiny_bert)


def test_a_variant_of_gpt2_keeps_its_settings(tiny_bert, tmp_path):
    sizes = {"vocab_size": 200, "n_embd": 16, "n_layer": 2, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
    variant = {"activation_function": "relu", "scale_attn_by_inverse_layer_idx": True, "layer_norm_epsilon": 0.1}
    reference = transformers.GPT2Model(transformers.GPT2Config(**sizes, **variant, initializer_range=0.5)).eval()
    reference.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    arguments, weights = load_gpt2(str(tmp_path), [], n_layers=None)
    encoder, ids = Gpt2(**arguments), torch.arange(9)[None]
    encoder.load_state_dict(weights)
    torch.testing.assert_close(encoder.model(ids)[0], reference(ids)[0])


def test_pruning_keeps_the_function_roughly(encoder, tiny_bert):
    pruned = build(tiny_bert, SENTENCES, inner_width=32)
    assert pruned.layers[0].expand.out_features == 32
    assert (pruned(WORDS) - encoder(WORDS)).norm() < 0.05 * encoder(WORDS).norm()


def test_relu_stands_in_for_gelu_and_has_the_fast_path(encoder, tiny_bert):
    changed = build(tiny_bert, SENTENCES, activation="relu")
    with measuring_inputs(changed) as scales:
        exact = changed(WORDS)
    assert 0 < (exact - encoder(WORDS)).norm() < 0.05 * exact.norm()
    assert np.linalg.norm(exact.numpy() - accelerated(changed, int8=True, scales=scales)(WORDS)) < 0.03 * exact.norm()


def test_pruning_drops_the_head_that_adds_nothing(tiny_bert, tmp_path):
    model = transformers.AutoModel.from_pretrained(tiny_bert)
    for number, layer in enumerate(model.encoder.layer):
        layer.attention.output.dense.weight[:, 16 * number : 16 * number + 16] = 0
    model.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    pruned = build(str(tmp_path), SENTENCES, n_heads=1)
    assert pruned.layers[0].qkv.out_features == 3 * 16
    torch.testing.assert_close(pruned(WORDS), build(str(tmp_path))(WORDS), atol=1e-3, rtol=0)


def test_whole_words_have_one_row_with_both_their_ends(tiny_bert):
    encoder = build(tiny_bert, whole_words=True)
    words = Words.of([["abc", "owls", "xbc", "abx", "axc"] * 30, ["owls"]])
    pieces, split = encoder.pieces_of(words), encoder.piecer(words)
    assert pieces.lengths[0] == 1 and pieces.lengths.max() <= 64
    assert (pieces.ids[pieces.firsts] == split.ids[split.firsts]).all()
    assert (pieces.last_ids[pieces.firsts] == split.ids[split.lasts]).all()
    np.testing.assert_allclose(accelerated(encoder, int8=False, scales={})(words), encoder(words), atol=1e-4)


def test_every_word_of_a_long_sentence_has_its_own_pieces(encoder):
    words = ["owls", "\u200b", "z" * 5000, "[SEP]", "quietly"] * 100
    pieces = encoder.piecer(Words.of([words]))
    assert pieces.lengths.max() <= 64 and len(pieces.firsts) == len(words)
    assert pieces.ids[pieces.firsts].tolist() == pieces.ids[pieces.firsts[:5]].tolist() * 100
    assert (pieces.ids == pieces.ids[-1]).sum() == len(pieces.lengths)
