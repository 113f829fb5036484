import gc
import pickle
import weakref

import pytest
from samples import CONTINUOUS, CROSSING, read
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_nccp import StaleParseError
from spacy_nccp.attributes import register_attributes
from spacy_nccp.attributes.building import doc_from_trees

TREES = [*read(CONTINUOUS)[:2], read(CROSSING)[0]]


@pytest.fixture
def doc():
    register_attributes()
    return doc_from_trees(Vocab(), TREES)


def strings(doc):
    return list(map(str, doc._.parse))


@pytest.mark.parametrize(
    "clone",
    [
        Doc.copy,
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: next(DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(Vocab())),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
)
def test_the_parse_survives(doc, clone):
    assert clone(doc)._.parse == doc._.parse and len(doc._.parse) == 3


def test_docs_can_be_cut_into_sentences_and_joined(doc):
    parts = [sentence.as_doc(copy_user_data=True) for sentence in doc.sents]
    assert [strings(part) for part in parts] == [[str(one)] for one in TREES]
    joined = Doc.from_docs(parts[::-1])
    assert strings(joined) == strings(doc)[::-1]
    assert joined._.discontinuous[0][0] == joined[0:1].doc.char_span(0, 4, "VP")
    assert doc[:7].as_doc()._.parse is None


def test_the_same_words_in_two_places_are_two_phrases(doc):
    twice = doc_from_trees(Vocab(), TREES[:1] * 2)
    assert len(set(twice._.parse.find("VP") + twice._.parse.find("VP"))) == 2


def test_part_of_a_sentence_has_no_parse(doc):
    with pytest.raises(StaleParseError, match="'old'"):
        _ = doc[1:9].as_doc(copy_user_data=True)._.parse


@pytest.mark.parametrize("read_before", [False, True])
@pytest.mark.parametrize("keep_length", [False, True])
def test_retokenising_spoils_only_its_sentence_and_says_so(doc, read_before, keep_length):
    held = doc._.parse.find("NP")[0] if read_before else None
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        if keep_length:
            retokenizer.split(doc[5], ["har", "bour"], heads=[doc[5], doc[5]])
    readings = [
        lambda: doc[0:2]._.labels,
        lambda: doc[0:3]._.parse,
        lambda: list(doc[: 6 + keep_length]._.children),
        lambda: str(doc._.parse),
        lambda: doc._.constituents,
        lambda: (held or doc._.parse[0].root).spans,
    ]
    for reading in readings:
        with pytest.raises(StaleParseError, match="retokenised"):
            reading()
    start = 6 + keep_length
    assert doc[start + 1 : start + 4]._.parse_string == str(TREES[1].find("VP")[0])


def test_reading_does_not_keep_the_doc_alive():
    doc = doc_from_trees(Vocab(), TREES)
    register_attributes()
    assert doc._.constituents and doc[0]._.parent
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None
