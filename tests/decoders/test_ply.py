import numpy as np
import pytest
import torch
from samples import CONTINUOUS, CROSSING, graphs_of, read

from spacy_nccp.arrays import Rows
from spacy_nccp.decoders.building import build_chart_decoder, build_ply_decoder
from spacy_nccp.decoders.context import LocalAttention, LstmContext
from spacy_nccp.decoders.layout import REACH, Layout
from spacy_nccp.decoders.ply.composition import GateCombinator, Groups
from spacy_nccp.decoders.protocol import Encoded, ParseOptions
from spacy_nccp.plies.constraints import Request
from spacy_nccp.plies.schemes import Schemes
from spacy_nccp.runtime.quantisation import measuring_inputs
from spacy_nccp.runtime.tracing import accelerated
from spacy_nccp.tensors.dropout import train_mode
from spacy_nccp.training.losses import weighted_loss

# A phrase with a gap in two plies running, as the inter-ply loss needs.
TWICE_CROSSING = "(S (B (A (N 0=a) (N 4=e)) (N 2=c)) (N 1=b) (N 3=d))"
TREES = read(CONTINUOUS + CROSSING + TWICE_CROSSING) + graphs_of("passive", "right node raising")
SCHEMES = Schemes.collect(("crossing" if one.is_discontinuous else "plain", one) for one in TREES)
VARIANTS = [
    ("CB", "lstm", "gate"),
    ("CM", "attention", "softmax"),
    ("CM", "lstm", "softmax"),
    ("DB", "attention", "gate"),
    ("DM", "attention", "softmax"),
    ("GB", "attention", "gate"),
    ("GM", "attention", "softmax"),
    *(("CB", "attention", name) for name in ("scalar-gate", "biaffine", "bias", "scalar-bias", "add")),
]
LOSSES = {
    "CB": {"orientation"},
    "CM": {"joint"},
    "DB": {"orientation", "joint", "orientation_shuffled", "joint_shuffled"},
    "DM": {"joint", "discontinuity", "affinity", "affinity_in_ply", "affinity_inter_ply"},
    "GB": {"orientation", "joint", "sharing", "primary"},
    "GM": {"joint", "discontinuity", "affinity", "affinity_in_ply", "affinity_inter_ply", "sharing", "primary"},
}


@pytest.fixture(params=VARIANTS, ids="-".join)
def network(request):
    torch.manual_seed(0)
    system, context, composition = request.param
    widths = {"input_width": 8, "width": 16, "context_width": 12}
    return build_ply_decoder(
        **widths, context=context, composition=composition, system=system, system_options={}, schemes=SCHEMES
    ).eval()


@pytest.mark.parametrize("binary_loss", ["hinge", "cross-entropy"])
def test_every_loss_has_a_gradient(network, binary_loss):
    trees = [one for one in TREES if network.system.crosses or not one.is_discontinuous] * 5
    schemes, lengths = (
        np.array([int(one.is_discontinuous) for one in trees]),
        np.array([len(one.words) for one in trees]),
    )
    vectors = torch.randn(lengths.sum(), 8, requires_grad=True)
    with train_mode(0.1, 0):
        scored = network.score_gold(Encoded(vectors, lengths, [Request(scheme) for scheme in schemes.tolist()]), trees)
    assert set(scored) == {"tag", "label", "edge"} | LOSSES[type(network.system).__name__]
    for name in scored:
        loss = weighted_loss(scored, dict.fromkeys(scored, 0.0) | {name: 1.0}, binary_loss)
        assert torch.autograd.grad(loss, vectors, retain_graph=True)[0].abs().sum() > 0, name


@torch.no_grad()
def parse(network, vectors, requests):
    """vectors: A matrix for each sentence."""
    packed = network.parse(Encoded(torch.cat(vectors), np.array(list(map(len, vectors))), requests), ParseOptions())
    return [one.unpack(["w"] * len(x)) for one, x in zip(packed, vectors, strict=True)]


def some_sentences():
    requests = [Request(i % 2, i % 2 == 0, sharing=i % 4 == 0) for i in range(5)]
    return [torch.randn(n, 8) for n in (7, 1, 31, 2, 15)], requests


def test_a_parse_does_not_depend_on_its_batch(network):
    vectors, requests = some_sentences()
    for one, x, request in zip(parse(network, vectors, requests), vectors, requests, strict=True):
        (alone,) = parse(network, [x], [request])
        assert str(alone) == str(one)
        assert alone.root.confidence == pytest.approx(one.root.confidence, abs=1e-4)
        assert set(one.tags) <= set(SCHEMES[request.scheme].tags)


def check_the_fast_path(network):
    vectors, requests = some_sentences()
    with measuring_inputs(network) as fixed_scales:
        expected = parse(network, vectors, requests)
    found = parse(accelerated(network, int8=False, scales={}), vectors, requests)
    assert [(str(one), one.edge_labels) for one in found] == [(str(one), one.edge_labels) for one in expected]
    assert found[0].root.head_weights == pytest.approx(expected[0].root.head_weights, abs=1e-3)
    if not any(isinstance(module, torch.nn.LSTM) for module in network.modules()):
        for scales in ({}, fixed_scales):
            fast = accelerated(network, int8=True, scales=scales)
            alone = [parse(fast, [x], [request])[0] for x, request in zip(vectors, requests, strict=True)]
            assert parse(fast, vectors, requests) == alone
            assert np.mean([a == b for a, b in zip(alone[2].tags, expected[2].tags, strict=True)]) > 0.8


def test_the_fast_path_gives_torchs_trees_and_in_int8_the_same_bits_in_any_batch(network):
    check_the_fast_path(network)


@pytest.mark.parametrize("context", ["attention", "lstm"])
def test_the_chart_has_the_fast_path_too(context):
    torch.manual_seed(0)
    check_the_fast_path(
        build_chart_decoder(input_width=8, width=16, schemes=SCHEMES, word_context=context, word_depth=1)
    )


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 0.0])
def test_nonsense_vectors_still_give_one_tree(network, value):
    (one,) = parse(network, [torch.full((20, 8), value)], [Request(1, True, sharing=True)])
    assert one.root.ranges == ((0, 20),)


def one_pair_a_ply():
    """A CM that wants no joint, and so joins one gap of each sentence in each ply."""
    sizes = {"input_width": 8, "width": 16, "context_width": 12, "context": "attention", "composition": "softmax"}
    network = build_ply_decoder(**sizes, system="CM", system_options={}, schemes=SCHEMES)
    network.signals["joint"].output.bias.data.fill_(-100)
    return network


def test_a_long_sentence_may_take_as_many_plies_as_it_needs():
    (tree,) = parse(one_pair_a_ply(), [torch.randn(400, 8)], [Request(0)])
    assert tree.nodes[-1].ply == 399


def test_a_sentence_past_its_own_bound_is_joined_and_the_others_go_on(monkeypatch):
    monkeypatch.setattr("spacy_nccp.plies.deciding.SPARE_PLIES", 0)
    monkeypatch.setattr("spacy_nccp.plies.deciding.PLIES_PER_WORD", 0.5)
    network, vectors = one_pair_a_ply(), [torch.randn(n, 8) for n in (10, 30, 20)]
    trees = parse(network, vectors, [Request(0)] * 3)
    assert [tree.nodes[-1].ply for tree in trees] == [6, 16, 11]
    assert list(map(str, trees)) == [str(parse(network, [x], [Request(0)])[0]) for x in vectors]


def test_the_gate_is_the_thesis_formula():
    gate, x = GateCombinator(4, 2), torch.randn(2, 4)
    share = (gate.left(x[0]) + gate.right(x[1])).sigmoid()
    parents, weights = gate(x, x, Groups(np.arange(2), np.array([2])))
    torch.testing.assert_close(parents[0], share * x[0] + (1 - share) * x[1])
    torch.testing.assert_close(weights[0], share.mean())


def test_the_flat_lstm_reads_each_sentence_alone():
    context, x = LstmContext(6), torch.randn(9, 6)
    z, _ = context(x, Layout(Rows(np.array([2, 4, 3]))))
    torch.testing.assert_close(z[2:6], context.lstm(x[2:6])[0])


def test_attention_in_blocks_is_attention_within_reach_in_each_sentence():
    attention, x = LocalAttention(8), torch.randn(70, 8)
    attention.bias.data.normal_()
    query, key, value = attention.qkv(x[5:65]).view(60, 3, 2, 4).permute(1, 2, 0, 3)
    offsets = torch.arange(60) - torch.arange(60)[:, None]
    bias = attention.bias[:, offsets.clamp(-REACH, REACH) + REACH].masked_fill(offsets.abs() > REACH, -torch.inf)
    mixed = torch.nn.functional.scaled_dot_product_attention(query, key, value, bias)
    expected = attention.norm(x[5:65] + attention.output(mixed.transpose(0, 1).flatten(1)))
    torch.testing.assert_close(attention(x, Layout(Rows(np.array([5, 60, 5]))))[5:65], expected, atol=1e-5, rtol=0)
