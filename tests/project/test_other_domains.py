import other_domains

from spacy_nccp import Tree


def test_only_nml_is_left_out_of_the_score():
    gold = Tree.from_string("(S (NP (NN oil) (NN price) (NNS rises)) (VP (VBP hurt)) (. .))")
    parsed = Tree.from_string("(S (NP (NML (NN oil) (NN price)) (NNS rises)) (ADJP (JJ hurt) (. .)))")
    found, wanted = (other_domains.older_brackets(tree, gold) for tree in (parsed, gold))
    assert [label for label, _ in found - wanted] == ["ADJP"]
    assert sorted(label for label, _ in found & wanted) == ["NP", "S"]
