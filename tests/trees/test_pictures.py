from dataclasses import replace
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from samples import CROSSING, read, tree, trees

from spacy_nccp import to_html, to_latex, to_svg, to_text
from spacy_nccp.trees.pictures.layout import cells

MARKUP = tree("(S (NN <b>) (CC &) (NN </text><script>) (NN 100%_\\x))")


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_words_stay_text():
    assert set(MARKUP.words) <= set(texts(to_svg(MARKUP)))
    page = "".join(to_html([MARKUP]))
    assert "<script>" not in page and "&lt;b&gt; &amp;" in page
    assert r"[{100\%\_\textbackslash{}x}, tier=word]" in to_latex(MARKUP)
    assert "\x1b" not in to_text(replace(MARKUP, words=("\x1b[2J", *MARKUP.words[1:])))


@given(trees(crossing=True, words=st.text(min_size=1, max_size=5)), st.booleans())
def test_every_tree_can_be_drawn(one, plies):
    assert len([text for text in texts(to_svg(one, plies=plies)) if not text.startswith("ply ")]) == one.size + len(
        one.words
    )
    assert sum(map(to_text(one).count, "ABC")) >= len(one.nodes)


def test_svg_shows_weights_and_plies():
    one = tree("(NP (DT a) (NN dog))")
    one = replace(one, nodes=(one.nodes[0]._replace(weights=(0.25, 0.75), ply=3),))
    assert {"25%", "75%", "ply 3"} <= set(texts(to_svg(one, plies=True)))


def test_text_crosses_branches_and_keeps_word_order():
    *picture, words = to_text(read(CROSSING)[0]).splitlines()
    assert words.split() == ["What", "did", "she", "say", "?"]
    assert any("─│─" in line for line in picture)


def test_wide_characters_line_up():
    *_, tags, words = to_text(tree("(NP (N 東京大学) (P x))")).splitlines()
    assert cells(words[: words.index("x")]) == tags.index("P")


def test_latex_numbers_the_words_of_a_crossing_tree():
    assert r"say\textsubscript{4}" in to_latex(read(CROSSING)[0])


def test_differences_are_marked():
    gold, predicted = tree("(S (NP (N a) (N b)) (V c))"), tree("(S (N a) (VP (N b) (V c)))")
    page = "".join(to_html([(gold, predicted)]))
    assert "F1 50.0" in page
    assert [line.split(">")[1] for line in page.splitlines() if '"bold" fill="#d0202f"' in line] == [
        "NP</text",
        "VP</text",
    ]
