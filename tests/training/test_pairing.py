import numpy as np
import pytest
import torch

from spacy_nccp.encoders.words import Words
from spacy_nccp.plies.ply import Ply, Regrouping
from spacy_nccp.training.distillation.pairing import brackets_in, score_pairing


def loss_of(text, chances, *groupings):
    """The text's sentences are parted by |. Each grouping has the sizes of the groups that make the next ply."""
    words = Words.of(sentence.split() for sentence in text.split("|"))
    plies = [Ply.of_words(words.lengths)]
    for sizes in groupings:
        plies.append(plies[-1].after(Regrouping(np.arange(sum(sizes)), np.array(sizes)))[0])
    return score_pairing(brackets_in(words), plies, torch.tensor(chances).logit()).logits.sum().item()


@pytest.mark.parametrize(
    ("text", "chances", "loss"),
    [
        ("a ( b ) c", [0.2, 0.9, 0.9, 0.1, 0.5], 0),
        ("a ( b c ) d", [0.1, 0.1, 0.9, 0.1, 0.1, 0.5], 0),
        ("a ( b ) c", [0.1, 0.6, 0.4, 0.1, 0.5], 0.2),
        ("a ( b ) c", [0.9, 0.2, 0.2, 0.1, 0.5], 0.7),
        ("( a , b )", [0.8, 0.9, 0.3, 0.8, 0.5], 1.0),
        ("a b | ( c )", [0.5, 0.9, 0.1, 0.1, 0.9], 0),
        ("a ( | b )", [0.9, 0.1, 0.9, 0.1], 0),
        ("[ a )", [0.9, 0.1, 0.5], 0),
    ],
)
def test_a_bracket_that_would_join_without_its_partner_has_a_loss(text, chances, loss):
    assert loss_of(text, chances) == pytest.approx(loss, abs=1e-6)


def test_a_pair_counts_in_each_ply_that_holds_both_brackets():
    first, second, third = [0.1, 0.9, 0.1, 0.1, 0.5], [0.7, 0.4, 0.1, 0.5], [0.9, 0.1, 0.5]
    assert loss_of("( a b ) c", first + second + third, [1, 2, 1, 1], [2, 1, 1]) == pytest.approx(0.3, abs=1e-6)
