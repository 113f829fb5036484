"""One suite for every system, without a network."""

from itertools import pairwise
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CROSSING, graphs_of, read, shape, tree, trees

from spacy_nccp import NccpError, read_trees
from spacy_nccp.arrays import starts_of
from spacy_nccp.plies import CB, CM, DB, DM, GB, GM
from spacy_nccp.plies.affinity import cliques, partition
from spacy_nccp.plies.constraints import Constraints, Request, Required
from spacy_nccp.plies.derivation import Derivation
from spacy_nccp.plies.forest import Forest
from spacy_nccp.plies.gold import make_gold
from spacy_nccp.plies.packing import Packer
from spacy_nccp.plies.pairs import GoldNodes
from spacy_nccp.plies.ply import Ply, Regrouping
from spacy_nccp.plies.schemes import Schemes
from spacy_nccp.plies.skeleton import Skeleton
from spacy_nccp.treebanks.preparing import prepare
from spacy_nccp.trees import Node, Tree
from spacy_nccp.trees.graphs import sound_edges
from spacy_nccp.trees.packed import Packed

AUGMENTED = {"balance": 0.5, "empty_rate": 0.4}
SYSTEMS = [
    *(system(**options) for system in (CM, DB, DM, GB, GM) for options in ({}, AUGMENTED)),
    CB(right_chance=0.5),
    CB(right_chance=0.5, **AUGMENTED),
    DM(medoid="leftmost"),
    DM(medoid="rightmost"),
]


FREE = Request(0, crossing=True, sharing=True)


class GoldScores:
    """One ply's targets as logits. The gold medoid is the heaviest child."""

    def __init__(self, targets, regrouping):
        self.targets, self.groups = targets, np.split(regrouping.members, np.cumsum(regrouping.sizes)[:-1])

    def signal(self, name):
        return np.where(self.targets[name] == 1, 5, -5).astype(np.float32)

    def affinity(self, left, right):
        together = {(a, b) for group in self.groups if len(group) > 1 for a in group for b in group}
        return np.float32([5 if pair in together else -5 for pair in zip(left, right, strict=True)])

    def headedness(self, positions):
        # A member may stand for its group if it keeps the groups in their gold order.
        uses = np.bincount(np.concatenate(self.groups))
        places, place = np.zeros(len(uses), dtype=np.float32), -1
        for members in self.groups:
            own = members[(members > place) & ((uses[members] == 1) | (len(members) == 1))]
            place = own[0] if len(own) else place
            places[place] = 1
        return places[positions]


class RandomScores:
    def __init__(self, n, rng, bias):
        self.n, self.draw = n, lambda size: (rng.normal(size=size) * (abs(bias) < 9) + bias).astype(np.float32)

    def signal(self, name):
        return self.draw(self.n)

    def affinity(self, left, right):
        return self.draw(len(left))

    def headedness(self, positions):
        return self.draw(len(positions))


def decode(system, lengths, scores_of, required=()):
    constraints = Constraints(lengths, [FREE._replace(required=required)] + [FREE] * (len(lengths) - 1))
    ply, derivation = Ply.of_words(lengths), Derivation(lengths, weights=[])
    while len(ply):
        regrouping = system.regroup(constraints.segments(ply), scores_of(ply))
        constraints.record(ply, regrouping)
        derivation.record(ply, regrouping)
        derivation.weights.append(np.repeat(1 / regrouping.arities, regrouping.arities))
        ply, _ = ply.after(regrouping)
        assert ply.height <= 2 * lengths.max() * (lengths.max() + 20)
    return derivation


def round_trip(system, originals, rng):
    schemes = Schemes.collect(("test", system.learnable(one)) for one in originals)
    gold = make_gold(originals, [0] * len(originals), schemes, system, rng)
    starts = starts_of(np.array([regrouping.members.max() + 1 for regrouping in gold.regroupings], dtype=int))

    def scores_of(ply):
        targets = {name: values[starts[ply.height] :][: len(ply)] for name, values in gold.targets.items()}
        return GoldScores(targets, gold.regroupings[ply.height])

    derivation = decode(system, np.array([len(one.words) for one in originals]), scores_of)
    forest = Forest.of(derivation, gold.labels, schemes, np.zeros(len(originals), dtype=int))
    known = dict(zip(zip(*gold.edges, strict=True), gold.edge_labels, strict=True))
    edge_labels = np.array([known.get(edge, 0) for edge in zip(*forest.edges(), strict=True)], dtype=int)
    packed = Packer(forest).trees(gold.tags, edge_labels, np.ones(len(gold.labels)))
    assert [one.brackets(tree.words) for one, tree in zip(packed, originals, strict=True)] == list(map(str, originals))
    assert [tuple(one.tags()) for one in packed] == [tree.tags for tree in originals]
    return [one.unpack(tree.words) for one, tree in zip(packed, originals, strict=True)]


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
@given(data=st.data())
def test_gold_targets_decode_to_the_tree(system, data):
    originals = data.draw(st.lists(trees(crossing=system.crosses), min_size=1, max_size=3))
    decoded = round_trip(system, originals, data.draw(st.randoms(use_true_random=True)))
    assert list(map(str, decoded)) == list(map(str, originals))
    assert [sum(node.weights) for node in decoded[0].nodes] == pytest.approx([1] * len(decoded[0].nodes))


@pytest.mark.parametrize("system", [DB(), DM()], ids=str)
@pytest.mark.parametrize(("corpus", "part"), [("alpino", "dev"), ("pcc", ""), ("masc", "dev")])
def test_real_treebanks_decode(system, corpus, part, shared):
    originals = list(prepare(read_trees(shared(corpus) / part), traces="discontinuous", primary=True))[:700]
    assert list(map(str, round_trip(system, originals, Random(0)))) == list(map(str, originals))


@pytest.mark.parametrize("system", [CB(), CM(), DB(), DM(), DM(medoid="random"), GB(), GM()], ids=str)
@given(
    outline=trees(),
    others=st.lists(st.integers(1, 12), max_size=2),
    bias=st.sampled_from([-9, -1, 0, 1, 9]),
    constrained=st.booleans(),
    seed=st.integers(0, 999),
)
def test_any_scores_end_in_one_tree_with_the_required_spans(system, outline, others, bias, constrained, seed):
    rng, lengths = np.random.default_rng(seed), np.array([len(outline.words), *others])
    required = [Required(*extent) for extent in {p.ranges[0] for p in outline.find()[::2]}] if constrained else []
    derivation = decode(system, lengths, lambda ply: RandomScores(len(ply), rng, bias), required)
    ones = np.ones(len(derivation.owners), dtype=int)
    schemes = Schemes.collect([("test", tree("(X (w w))"))])
    forest = Forest.of(derivation, ones, schemes, 0 * lengths)
    packed = Packer(forest).trees(0 * ones[: lengths.sum()], ones[:0], ones)
    found = [one.unpack(["w"] * n) for one, n in zip(packed, lengths, strict=True)]
    assert [Packed.of(one).unpack(one.words) for one in found] == found
    assert [one.root.ranges for one in found] == [((0, n),) for n in lengths]
    assert all(sorted(one.preorder()) == list(range(one.size)) for one in found)
    assert all(sound_edges(one) == list(one.secondary) for one in found)
    assert system.shares or not any(one.secondary for one in found)
    assert {(span[:2],) for span in required} <= set(found[0].ranges)
    assert system.crosses or not any(one.is_discontinuous for one in found)


def test_an_unlabelled_bracket_is_not_the_empty_label():
    original = tree("(S (w a) ( (w b) (w c)))")
    assert str(round_trip(CM(), [original], Random(0))[0]) == str(original)


FLAT = "(X (w a) (w b) (w c) (w d) (w e))"


@pytest.mark.parametrize(("chance", "first_pair"), [(0, (0, 1)), (1, (3, 4))])
def test_cb_binarises_from_either_side(chance, first_pair):
    groups = CB(right_chance=chance).oracle(Skeleton.of(tree(FLAT)), Random(0))[0].groups
    assert [group for group in groups if len(group) > 1] == [first_pair]


def test_a_phrase_waits_for_all_its_children():
    first, second = CM().oracle(Skeleton.of(tree("(S (w a) (w b) (X (w c) (w d)))")), Random(0))
    assert (first.groups, second.groups) == ([(0,), (1,), (2, 3)], [(0, 1, 2)])


@pytest.mark.parametrize("system", [CB(right_chance=0.5), DB(), CM(empty_rate=0.5), DM(empty_rate=0.5)], ids=str)
def test_each_visit_is_drawn_afresh(system):
    flat, rng = [tree(FLAT)], Random(0)
    visits = [make_gold(flat, [0], Schemes.collect([("test", flat[0])]), system, rng) for _ in range(20)]
    assert len({tuple(gold.regroupings[0].sizes) for gold in visits}) > 1


def test_balancing_lets_low_children_join_at_once():
    skeleton = Skeleton.of(tree("(S (w a) (w b) (X (w c) (w d)))"))
    skeleton.balance(crossing=False)
    assert [step.groups for step in CM().oracle(skeleton, Random(0))] == [[(0, 1), (2, 3)], [(0, 1)]]


def test_shuffle_moves_words_only_among_siblings():
    skeleton = Skeleton.of(tree("(S (w a) (X (w b) (w c)) (w d))"))
    orders = {tuple(DB().shuffled_words(skeleton, Random(seed))) for seed in range(40)}
    assert orders == {(0, 1, 2, 3), (0, 2, 1, 3), (3, 1, 2, 0), (3, 2, 1, 0)}


@pytest.mark.parametrize(
    ("affinity", "leaders"),
    [
        ([[-1, 2, -2], [2, -1, -2], [-2, -2, -1]], [0, 0, 2]),
        ([[0, 2, 0.1], [2, 0, -2], [-2, -2, 0]], [0, 0, 2]),  # needs a higher threshold
        ([[0, -3, 2], [-3, 0, -3], [-0.5, -1, 0]], [0, 1, 0]),  # needs a lower one
    ],
)
def test_threshold_search(affinity, leaders):
    assert partition(np.array(affinity)).tolist() == leaders


def joined_by(system, discontinuity, joint, affinity=lambda left, right: 9):
    """The positions that compose in one ply with these scores."""
    signals = {"discontinuity": np.float32(discontinuity), "joint": np.float32(joint)}
    scores = SimpleNamespace(signal=signals.get, affinity=np.vectorize(affinity, otypes=[np.float32]))
    lengths = np.array([len(joint)])
    segments = Constraints(lengths, [Request(0, True)]).segments(Ply.of_words(lengths))
    return system.regroup(segments, scores).children.tolist()


@pytest.mark.parametrize(("threshold", "joined"), [(0, [0, 2]), (6, [0, 1])])
def test_the_discontinuity_threshold(threshold, joined):
    assert joined_by(DM(medoid="leftmost", threshold=threshold), [5, -5, 5], [-1, -5, -5]) == joined


@pytest.mark.parametrize(("doubt", "joined"), [(-1, [0, 2, 3]), (-7, [2, 3])])
def test_a_run_of_joints_is_discontinuous_whole_or_not_at_all(doubt, joined):
    assert joined_by(DM(medoid="leftmost"), [5, -5, 5, doubt], [-5, -5, 5, -5]) == joined


@pytest.mark.parametrize(("doubt", "joined"), [(-1, [0, 2, 3]), (-7, [2, 3])])
def test_a_run_of_joints_has_one_affinity(doubt, joined):
    def affinity(left, right):
        return doubt if {left, right} == {0, 3} else 5

    assert joined_by(DM(medoid="leftmost"), [5, -5, 5, 5], [-5, -5, 5, -5], affinity) == joined


def test_continuous_systems_refuse_crossing_trees():
    with pytest.raises(NccpError, match="CM cannot learn crossing phrases"):
        round_trip(CM(), read(CROSSING), Random(0))


GRAPH_SYSTEMS = [GB(), GM(medoid="rightmost")]


@pytest.mark.parametrize("system", [*GRAPH_SYSTEMS, GM(medoid="leftmost", **AUGMENTED), GB(**AUGMENTED)], ids=str)
@pytest.mark.parametrize("seed", range(5))
def test_graphs_decode(system, seed):
    graphs = graphs_of()
    assert list(map(shape, round_trip(system, graphs, Random(seed)))) == list(map(shape, graphs))


@pytest.mark.parametrize("system", [CB(), CM(), DB(), DM(), *GRAPH_SYSTEMS], ids=str)
def test_edge_labels_decode(system):
    chain = "(S (NP-SBJ (PRP We)) (VP (VBD got) (S-CLR (NP-SBJ (-NONE- *)) (ADJP-PRD (JJ wet))) (NP-TMP (NN today))))"
    on_words = Tree(("a", "b"), ("x", "y"), (Node("NP", (1,), ("NK",)), Node("S", (0, 2), ("HD", "SB"))))
    for graph in [*prepare(read(chain)), on_words, *graphs_of("control")]:
        (found,) = round_trip(system, [graph], Random(0))
        assert any(graph.edge_labels) and sorted(found.edges()) == sorted(system.learnable(graph).edges())


def test_gm_makes_overlapping_groups_in_one_ply():
    (graph,) = graphs_of("right node raising")
    second = GM().oracle(Skeleton.of(graph), Random(0))[1]
    assert [group for group in second.groups if len(group) > 1] == [(1, 4), (3, 4)]


@pytest.mark.parametrize("seed", range(5))
def test_gb_brings_a_verb_phrase_to_its_subject_in_one_swap(seed):
    passive = "(VP (VBD was) (VP (VBN painted) (NP (-NONE- *-1)) (PP (IN by) (NP (DT the) (NN boy)))))"
    (graph,) = prepare(read(f"(SBAR (IN that) (S (NP-SBJ-1 (PRP it)) {passive}))"), traces="dag")
    steps = GB().oracle(Skeleton.of(graph), Random(seed))
    assert sum(left > right for step in steps for left, right in pairwise(step.groups)) == 1


def test_a_node_that_stays_is_not_taught_to_shun_later_plies():
    plies = [Ply.of_words(np.array([4]))]
    regroupings = [Regrouping(np.array([0, 0, 2, 1, 3]), np.array([1, 2, 1, 1]))]
    plies.append(plies[0].after(regroupings[0])[0])
    regroupings.append(Regrouping(np.array([0, 3, 1, 2]), np.array([2, 1, 1])))
    positions = np.arange(8)
    nodes = GoldNodes(plies, regroupings, np.isin(positions, [0, 2, 4, 7]))
    pairs = nodes.inter_ply_pairs(stays=positions == 0)
    assert sorted(zip(pairs.left, pairs.right, strict=True)) == [(2, 4), (2, 7), (4, 2), (7, 2)]


def test_cliques_of_the_thesis():
    assert [list(part) for part in cliques(np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]], dtype=bool))] == [[0, 1], [1, 2]]
    assert cliques(np.array([[1, 1, 0, 1], [1, 1, 1, 0], [0, 1, 1, 1], [1, 0, 1, 1]], dtype=bool)) is None


@pytest.mark.parametrize("system", GRAPH_SYSTEMS, ids=str)
@pytest.mark.parametrize("corpus", ["alpino", "masc"])
def test_real_graphs_decode(system, corpus, shared):
    graphs = [
        one for one in prepare(read_trees(shared(corpus) / "dev"), traces="dag", punctuation=True) if one.secondary
    ]
    assert all(shape(round_trip(system, [one], Random(0))[0]) == shape(one) for one in graphs[:150])
