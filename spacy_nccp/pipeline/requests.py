"""Turns a user's settings and a Doc's required spans into a request for each sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ..attributes.extensions import ROOT_LABEL_KEY
from ..attributes.sentences import Sentence, sentences_of
from ..errors import NccpError
from ..plies.constraints import Request, Required
from ..plies.schemes import Schemes

ENTITIES = "ents"
REQUIRED_SPANS = "nccp_required"


def choose_scheme(schemes: Schemes, name: str | None, discontinuous: bool | None) -> int:
    """The named scheme, or else the first of the kind asked for."""
    if name and name not in schemes.names:
        raise NccpError(f"The model has no scheme {name!r}; it has {', '.join(schemes.names)}")
    numbers = [schemes.names.index(name)] if name else range(len(schemes))
    fitting = [number for number in numbers if discontinuous in (None, schemes[number].discontinuous)]
    if discontinuous and not fitting:
        raise NccpError("Discontinuous parsing is asked for, but the model did not learn from discontinuous trees")
    return (fitting or numbers)[0]


def constrained(
    doc: Doc, request: Request, key: str, root_label: str | None, schemes: Schemes
) -> tuple[list[Sentence], list[Request]]:
    """The Doc's sentences, and for each the request with what the spans under `key` and the root's label demand."""
    spans = doc.ents if key == ENTITIES else doc.spans.get(key, ())
    root_label = doc.user_data.get(ROOT_LABEL_KEY) or root_label
    sentences = sentences_of(doc, spans)
    if not (spans or root_label):
        return sentences, [request] * len(sentences)
    placed = _place_required(sentences, spans, root_label, schemes.top_labels[request.scheme])
    return sentences, [request._replace(required=required) for required in placed]


def _place_required(
    sentences: Sequence[Sentence], spans: Iterable[Span], root_label: str | None, labels: frozenset[str]
) -> list[list[Required]]:
    """Each sentence's required words. A span's label binds if it is among `labels`, and PERSON, say, is not."""
    if root_label and root_label not in labels:
        raise NccpError(f"The model has no label {root_label!r} to give the root; it has {', '.join(sorted(labels))}")
    found: list[dict[tuple[int, int], str]] = [{} for _ in sentences]
    lasts = [sentence.tokens[-1] for sentence in sentences]
    for span in spans:
        number = bisect_left(lasts, span.start)
        if number + 1 < len(sentences) and span.end > sentences[number + 1].tokens[0]:
            raise NccpError(f"The required span {span.text[:80]!r} runs across the end of a sentence")
        tokens = sentences[number].tokens if number < len(sentences) else []
        words = bisect_left(tokens, span.start), bisect_right(tokens, span.end - 1)
        if words[0] < words[1] and not found[number].get(words):
            found[number][words] = span.label_ if span.label_ in labels else ""
    for sentence, extents in zip(sentences, found, strict=True):
        if root_label:
            extents[0, len(sentence.words)] = root_label
        _check_nesting(sentence, extents)
    return [[Required(*words, label) for words, label in extents.items()] for extents in found]


def _check_nesting(sentence: Sentence, extents: Iterable[tuple[int, int]]) -> None:
    around: list[tuple[int, int]] = []
    for start, end in sorted(extents, key=lambda extent: (extent[0], -extent[1])):
        while around and around[-1][1] <= start:
            around.pop()
        if around and around[-1][1] < end:
            first, second = (" ".join(sentence.words[a:b])[:80] for a, b in (around[-1], (start, end)))
            raise NccpError(f"The required spans {first!r} and {second!r} overlap, so both cannot be phrases")
        around.append((start, end))
