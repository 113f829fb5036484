"""Between tokens and characters, for a model that finds the words itself."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import accumulate, groupby
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..attributes.sentences import Sentence
from ..plies.constraints import Request
from ..plies.system import IGNORE
from ..trees import Tree


class CharacterTokenizer(DummyTokenizer):
    """Each character is a token. White space is kept as spaCy keeps it."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        words: list[str] = []
        spaces: list[bool] = []
        for is_space, run in groupby(text, str.isspace):
            characters = "".join(run)
            if is_space and words and characters[0] == " ":
                spaces[-1], characters = True, characters[1:]
            tokens = [characters] if is_space and characters else characters
            words += tokens
            spaces += [False] * len(tokens)
        return Doc(self.vocab, words=words, spaces=spaces)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return Scorer.score_tokenization(examples)

    def __reduce__(self) -> tuple[type, tuple[Vocab]]:
        return type(self), (self.vocab,)


@registry.tokenizers("nccp.CharacterTokenizer.v1")
def create_tokenizer() -> Callable[[Language], CharacterTokenizer]:
    return lambda nlp: CharacterTokenizer(nlp.vocab)


def as_characters(sentence: Sentence, request: Request, *, gold: bool) -> tuple[Sentence, Request]:
    """No word is cut. Unless the words are `gold`, those that touch may join, but not at a required span's edge."""
    doc, edges = sentence.doc, {edge for span in request.required for edge in span[:2]}
    tokens, joints = [], []
    for number, (i, word) in enumerate(zip(sentence.tokens, sentence.words, strict=True), 1):
        tokens += [i] * len(word) if len(doc[i]) >= len(word) else [min(i + k, len(doc) - 1) for k in range(len(word))]
        touches = number < len(sentence.words) and doc[sentence.tokens[number]].idx == doc[i].idx + len(word)
        joints += [1] * (len(word) - 1) + [IGNORE if touches and not gold and number not in edges else 0]
    starts = [0, *accumulate(map(len, sentence.words))]
    required = [span._replace(start=starts[span.start], end=starts[span.end]) for span in request.required]
    return Sentence(doc, tokens, list("".join(sentence.words))), request._replace(required=required, joints=joints)


def merge_words(doc: Doc, parsed: list[tuple[Sentence, Tree]]) -> list[tuple[Sentence, Tree]]:
    """Merge the Doc's tokens into the trees' words. RETURNS: The sentences over the new tokens."""
    offsets: list[list[int]] = []
    marked = {key: [(span.start_char, span.end_char, span) for span in group] for key, group in doc.spans.items()}
    with doc.retokenize() as retokenizer:
        for sentence, tree in parsed:
            ends = list(accumulate(map(len, sentence.words)))
            lasts = [bisect_left(ends, end) for end in accumulate(map(len, tree.words))]
            firsts = [0, *(last + 1 for last in lasts[:-1])]
            offsets.append([doc[sentence.tokens[first]].idx for first in firsts])
            for first, last in zip(firsts, lasts, strict=True):
                if first < last:
                    retokenizer.merge(doc[sentence.tokens[first] : sentence.tokens[last] + 1])
    # Merging leaves `doc.spans` pointing at the old tokens' numbers.
    for key, spans in marked.items():
        for i, (start, end, old) in enumerate(spans):
            span = doc.char_span(start, end, old.label, old.kb_id, alignment_mode="expand", span_id=old.id)
            doc.spans[key][i] = span or doc[:0]
    numbers = {token.idx: token.i for token in doc}
    return [
        (Sentence(doc, [numbers[offset] for offset in some], list(tree.words)), tree)
        for some, (_, tree) in zip(offsets, parsed, strict=True)
    ]
