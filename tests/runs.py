"""Short training runs on the shipped configs."""

import io

from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import resolve_dot_names

from spacy_nccp.attributes.building import doc_from_words

LISTENING = ("cb", "cm")


def fit(config, output=None):
    return train(init_nlp(config), output, stdout=io.StringIO())[0]


def parsed(nlp, trees):
    return [str(doc._.parse) for doc in nlp.pipe(doc_from_words(nlp.vocab, one.words) for one in trees)]


def examples_of(nlp):
    return list(resolve_dot_names(nlp.config.interpolate(), ["corpora.train"])[0](nlp))
