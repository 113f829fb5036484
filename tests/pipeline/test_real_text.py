"""Constructions of everyday text that a parser trained on MASC alone gets wrong. Nothing is trained on these."""

import pytest

from spacy_nccp import Tree
from spacy_nccp.attributes.building import doc_from_words


@pytest.fixture
def parse(nlp):
    def parse(text, scheme=None):
        doc = nlp.make_doc(text)
        doc._.nccp_scheme = scheme
        (tree,) = nlp(doc)._.parse
        return tree

    return parse


def phrases(tree, label):
    return {" ".join(phrase.words) for phrase in tree.find(label)}


TREES = {
    "parentheses": """(S (NP (NP (DT The) (NN kettle)) (-LRB- -LRB-) (NP (DT a) (NN wedding) (NN present))
        (-RRB- -RRB-)) (ADVP (RB still)) (VP (VBZ leaks)) (. .))""",
    "year": "(S (NP (DT The) (NN bridge)) (VP (VBD opened) (PP (IN in) (NP (CD 1964)))) (. .))",
    "imperative": "(S (VP (VB Email) (NP (NNS receipts)) (PP (IN to) (NP (DT the) (NN treasurer)))) (. .))",
    "headline": "(S (NP (NN Bank)) (VP (VBZ Cuts) (NP (NNS Rates)) (ADVP (RB Again))))",
    "possessive": "(S (NP (DT That) (NN coat)) (VP (VBZ is) (NP (NNP James) (POS '))) (. .))",
    "subject clause": "(S (SBAR (IN That) (S (NP (PRP he)) (VP (VBD lied)))) (VP (VBZ bothers) (NP (PRP me))) (. .))",
}


@pytest.mark.parametrize("kind", TREES)
def test_whole_trees(kind, nlp):
    tree = Tree.from_string(TREES[kind])
    assert str(nlp(doc_from_words(nlp.vocab, tree.words))._.parse[0]) == str(tree)


def test_a_relative_which_is_a_determiner(parse):
    subject = parse("The road which crosses the moor is closed.").root.children[0]
    assert str(subject.children[1]) == "(SBAR (WHNP (WDT which)) (S (VP (VBZ crosses) (NP (DT the) (NN moor)))))"


@pytest.mark.parametrize("text", ["Make sure the door is closed.", "Be sure you have a ticket."])
def test_make_sure_is_no_inversion(text, parse):
    tree = parse(text)
    assert tree.root.label == "S" and not tree.find("SINV")


@pytest.mark.parametrize(
    ("text", "verb_phrase"),
    [
        ("Which book did you say that Mary bought?", "Which book bought"),
        ("What did she claim that he stole?", "What stole"),
        ("Which house do you expect them to buy?", "Which house buy"),
    ],
)
def test_a_question_word_joins_a_verb_two_clauses_down(text, verb_phrase, parse):
    assert verb_phrase in phrases(parse(text, "discontinuous"), "VP")


@pytest.mark.parametrize(
    ("text", "time", "subject"),
    [
        ("Last Monday the committee sent the minister a report.", "Last Monday", "the committee"),
        ("Yesterday she left.", "Yesterday", "she"),
        ("Last night thieves broke a window.", "Last night", "thieves"),
    ],
)
def test_a_fronted_time_is_not_the_subject(text, time, subject, parse):
    tree = parse(text)
    assert (phrases(tree, "NP-TMP"), phrases(tree, "NP-SBJ")) == ({time}, {subject})


@pytest.mark.parametrize("text", ["The letter was signed by the mayor.", "The mayor tried to sign the letter."])
def test_passives_and_control_share_their_subject(text, parse):
    subject = parse(text, "graph").root.children[0]
    assert subject.edge == "SBJ" and len(subject.parents) == 2


IMPERATIVES = """
Ship parcels by Monday. / Chart results for each week. / Season steaks with salt. / Copy files to the server.
/ Phone friends after dinner. / Plant bulbs in autumn. / Stack chairs against the wall. / Record expenses in the ledger.
/ Pack lunches the night before. / Empty bins every evening. / Charge batteries overnight. / Mark errors in red.
/ Grease tins with butter. / Test alarms once a month. / Share links with your class. / List ingredients by weight.
/ Dust shelves with a dry cloth. / Schedule meetings in advance. / Oil hinges twice a year. / Sort letters by date."""
HEADLINES = """
Parliament Passes Budget / Strike Halts Trains / Port Handles Record Cargo / School Drops Uniform Rule
/ Farmers Fear Dry Summer / Club Signs Young Keeper / Regulator Fines Water Firm / Snow Closes Mountain Roads
/ Nurses Back Pay Offer / Library Extends Hours / Insurer hikes premiums / Panel questions former chief
/ Town marks anniversary / Rebels seize border post / Startup lands big contract / Wind fuels forest fire
/ Governor vetoes gun bill / Teachers stage walkout / Carmaker recalls vans / Report blames poor training"""


def each(texts):
    return [text.strip() for text in texts.split("/")]


def test_most_imperatives_whose_verb_could_be_a_noun_have_a_verb(parse):
    missed = [text for text in each(IMPERATIVES) if parse(text).tags[0] != "VB"]
    assert len(missed) <= 7  # several can be read either way


def test_most_headlines_have_a_subject_and_a_verb(parse):
    missed = [text for text in each(HEADLINES) if [child.label for child in parse(text).root.children] != ["NP", "VP"]]
    assert len(missed) <= 4


HEADINGS = """
Interest rates since 1990 / Delivery times in winter / Repair costs for older cars / Flood risk in coastal towns
/ Search results by date / Support staff in schools / Travel tips for families / Sample sizes in earlier trials
/ Cook books for beginners / Service charges in flats / Control rooms at night / Research grants for students
/ Visit schedules for June / Price lists for members / Transport links to the airport / Fire exits on each floor
/ Trade routes in Asia / Design patterns in Java / Health checks for drivers / Match reports from Saturday"""


def test_most_headings_whose_first_word_could_be_a_verb_have_none(parse):
    missed = [text for text in each(HEADINGS) if parse(text).tags[0] == "VB"]
    assert len(missed) <= 2
