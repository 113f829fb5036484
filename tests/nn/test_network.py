import numpy as np
import pytest
import torch
from samples import CONTINUOUS, CROSSING, graphs_of, read

from spacy_nccp.nn.combinators import GateCombinator
from spacy_nccp.nn.context import LstmContext
from spacy_nccp.nn.forcing import score_gold
from spacy_nccp.nn.losses import weighted_loss
from spacy_nccp.nn.network import PlyNetwork
from spacy_nccp.nn.noise import training
from spacy_nccp.nn.parsing import parse
from spacy_nccp.plies.constraints import Request
from spacy_nccp.plies.ply import Ply
from spacy_nccp.plies.schemes import Schemes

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
    "GM": {"joint", "discontinuity", "affinity", "affinity_in_ply", "sharing", "primary"},
}


@pytest.fixture(params=VARIANTS, ids="-".join)
def network(request):
    torch.manual_seed(0)
    system, context, composition = request.param
    widths = {"input_width": 8, "width": 16, "context_width": 12}
    return PlyNetwork(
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
    with training(0.1, 0):
        scored = score_gold(network, vectors, lengths, [Request(scheme) for scheme in schemes.tolist()], trees)
    assert set(scored) == {"tag", "label"} | LOSSES[type(network.system).__name__]
    for name in scored:
        loss = weighted_loss(scored, dict.fromkeys(scored, 0.0) | {name: 1.0}, binary_loss)
        assert torch.autograd.grad(loss, vectors, retain_graph=True)[0].abs().sum() > 0, name


@torch.no_grad()
def test_a_parse_does_not_depend_on_its_batch(network):
    sentences = [["w"] * n for n in (7, 1, 31, 2, 15)]
    vectors, requests = (
        [torch.randn(len(words), 8) for words in sentences],
        [Request(i % 2, i % 2 == 0) for i in range(5)],
    )
    together = parse(network, torch.cat(vectors), sentences, requests)
    for one, x, words, request in zip(together, vectors, sentences, requests, strict=True):
        (alone,) = parse(network, x, [words], [request])
        assert str(alone) == str(one)
        assert alone.root.confidence == pytest.approx(one.root.confidence, abs=1e-4)
        assert set(one.tags) <= set(SCHEMES[request.scheme].tags)


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 0.0])
@torch.no_grad()
def test_nonsense_vectors_still_give_one_tree(network, value):
    (one,) = parse(network, torch.full((20, 8), value), [["w"] * 20], [Request(1, True)])
    assert one.root.ranges == ((0, 20),)


@torch.no_grad()
def test_plies_are_capped(network, monkeypatch):
    monkeypatch.setattr("spacy_nccp.nn.parsing.MAX_PLIES", 2)
    (one,) = parse(network, torch.randn(60, 8), [["w"] * 60], [Request(1, True)])
    assert one.root.ranges == ((0, 60),) and one.nodes[-1].ply <= 3


def test_the_gate_is_the_thesis_formula():
    gate, x = GateCombinator(4, 2), torch.randn(2, 4)
    share = (gate.left(x[0]) + gate.right(x[1])).sigmoid()
    parents, weights = gate(x, x, np.array([2]))
    torch.testing.assert_close(parents[0], share * x[0] + (1 - share) * x[1])
    torch.testing.assert_close(weights[0], share.mean())


def test_the_flat_lstm_reads_each_sentence_alone():
    context, x = LstmContext(6), torch.randn(9, 6)
    z, _ = context(x, Ply.of_words(np.array([2, 4, 3])))
    torch.testing.assert_close(z[2:6], context.lstm(x[2:6])[0])
