"""The `nccp` pipeline component."""

import random
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import NccpError
from ..nn.losses import LABEL, TAG, Scored, summed_loss
from ..nn.parsing import Request
from ..plies.gold import make_gold
from ..plies.schemes import Schemes
from ..trees import Tree
from .corpus import DEFAULT_SCHEME, SCHEME_KEY
from .encoders import Text, shim_of
from .model import Batch, Gradients, Output
from .scorer import score_parses, trees_of
from .sentences import Sentence, sentences_of, set_sentence_starts
from .store import index_of, store_trees

TOKENS_PER_BATCH = 50_000  # in `pipe`, so that long Docs do not pile up
SAMPLE_SIZE = 512  # of the sentences that the encoder sees at initialisation

Predictions = list[list[tuple[Sentence, Tree]]]


@Language.factory(
    "nccp",
    assigns=["doc._.parse", "doc._.constituents", "doc._.discontinuous", "token.tag", "token.is_sent_start"],
    default_config={
        "model": {"@architectures": "nccp.Packaged.v1"},
        "discontinuous": None,
        "scheme": None,
        "int8": True,
        "loss": "cross-entropy",
        "loss_weights": {"tag": 0.2, "label": 0.3, "structure": 0.5},
        "scorer": {"@scorers": "nccp.scorer.v1"},
    },
    default_score_weights={"const_f": 1.0, "const_p": 0.0, "const_r": 0.0, "const_tag_acc": 0.0},
)
def make_parser(
    nlp: Language,
    name: str,
    model: Model,
    discontinuous: bool | None,
    scheme: str | None,
    int8: bool,
    loss: Literal["hinge", "cross-entropy"],
    loss_weights: dict[str, float],
    scorer: Callable | None,
) -> "ConstituencyParser":
    return ConstituencyParser(
        nlp.vocab,
        model,
        name,
        discontinuous=discontinuous,
        scheme=scheme,
        int8=int8,
        loss=loss,
        loss_weights=loss_weights,
        scorer=scorer,
    )


class ConstituencyParser(TrainablePipe):
    """Parses each sentence of a Doc into one tree."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "nccp",
        *,
        discontinuous: bool | None = None,
        scheme: str | None = None,
        int8: bool = True,
        loss: str = "cross-entropy",
        loss_weights: dict[str, float] | None = None,
        scorer: Callable | None = score_parses,
    ) -> None:
        """
        discontinuous (bool | None): Whether phrases may have gaps. None leaves it to the model's first scheme.
        scheme (str | None): The annotation scheme, unless `doc._.nccp_scheme` names one.
        int8 (bool): Use int8 products on a CPU, if the model has our own encoder.
        loss (str): For the yes-or-no signals.
        loss_weights (dict[str, float]): By the loss's name. `structure` serves the signals not named.
        """
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.discontinuous = discontinuous
        self.scheme = scheme
        self.int8 = int8
        self.loss = loss
        self.loss_weights = loss_weights or {}
        self.scorer = scorer
        self._reported: set[tuple[int, str]] = set()

    @property
    def schemes(self) -> Schemes:
        shim = shim_of(self.model)
        return shim.module.schemes if shim.is_built else Schemes()

    @property
    def labels(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(sorted({label for chain in self.schemes.chains for label in chain}))

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Find the tags and labels of each scheme in the examples, and build the network."""
        validate_get_examples(get_examples, "ConstituencyParser.initialize")
        gold = [(_scheme_name(example.reference), *pair) for example in get_examples() for pair in _gold(example)]
        sample = [sentence for _, sentence, _ in random.sample(gold, min(len(gold), SAMPLE_SIZE))]
        schemes = Schemes.collect((name or self.scheme or DEFAULT_SCHEME, tree) for name, _, tree in gold)
        self.model.initialize(X=Text([sentence.doc for sentence in sample], sample), Y=schemes)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> Predictions:
        """RETURNS: Each Doc's sentences with their trees. The Docs are not changed."""
        if not shim_of(self.model).trained:
            raise NccpError(f"The component {self.name!r} is not trained. Run `spacy train`, or load a trained pipeline")
        docs = list(docs)
        by_doc = [sentences_of(doc) for doc in docs]
        sentences = [sentence for some in by_doc for sentence in some]
        requests = [request for doc, some in zip(docs, by_doc, strict=True) for request in self._requests(doc, some)]
        trees = iter(self.model.predict(Batch(Text(docs, sentences, self.int8), requests)).trees if sentences else ())
        return [[(sentence, next(trees)) for sentence in some] for some in by_doc]

    def set_annotations(self, docs: Iterable[Doc], predictions: Predictions) -> None:
        for doc, parsed in zip(docs, predictions, strict=True):
            store_trees(doc, [(sentence.tokens, tree) for sentence, tree in parsed])
            if not doc.has_annotation("SENT_START"):
                set_sentence_starts(doc, [sentence.tokens[0] for sentence, _ in parsed])
            for sentence, tree in parsed:
                for i, tag in zip(sentence.tokens, tree.tags, strict=True):
                    token = doc[i]
                    if not token.tag:
                        token.tag_ = tag

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "ConstituencyParser.update")
        system = shim_of(self.model).module.system
        gold = [(self._scheme_of(example.reference), *pair) for example in examples for pair in _gold(example)]
        if not gold:
            return losses
        scheme_ids, sentences, trees = zip(*gold, strict=True)
        self._report_unseen(zip(scheme_ids, trees, strict=True))
        batch = Batch(
            Text([example.predicted for example in examples], sentences),
            [Request(scheme) for scheme in scheme_ids],
            make_gold(trees, scheme_ids, self.schemes, system, random.Random(random.random())),
        )
        set_dropout_rate(self.model, drop)
        output, backprop = self.model.begin_update(batch)
        loss, gradients = self.get_loss(examples, output)
        backprop(gradients)
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Output) -> tuple[float, Gradients]:
        """RETURNS: The weighted loss for each word, and its gradient for each kind of logits."""
        logits = {name: scored.logits.detach().requires_grad_() for name, scored in scores.scored.items()}
        parts = [
            self.loss_weights.get(name, self.loss_weights.get(name if name in (TAG, LABEL) else "structure", 1.0))
            * summed_loss(Scored(logits[name], scored.targets), self.loss)
            for name, scored in scores.scored.items()
        ]
        loss = torch.stack(parts).sum() / len(logits[TAG])
        return loss.item(), dict(zip(logits, torch.autograd.grad(loss, list(logits.values())), strict=True))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        references = [example.reference for example in examples]
        self._report_unseen((self._scheme_of(doc), tree) for doc in references for tree in trees_of(doc))
        return super().score(examples, **kwargs)

    def _scheme_of(self, doc: Doc) -> int:
        schemes = self.schemes
        name = _scheme_name(doc) or self.scheme
        if name and name not in schemes.names:
            raise NccpError(f"The model has no scheme {name!r}; it has {', '.join(schemes.names)}")
        numbers = [schemes.names.index(name)] if name else range(len(schemes))
        fitting = [number for number in numbers if self.discontinuous in (None, schemes[number].discontinuous)]
        if self.discontinuous and not fitting:
            raise NccpError("`discontinuous` is set, but the model did not learn from discontinuous trees")
        return (fitting or numbers)[0]

    def _requests(self, doc: Doc, sentences: Sequence[Sentence]) -> list[Request]:
        scheme = self._scheme_of(doc)
        crossing = self.schemes[scheme].discontinuous and self.discontinuous is not False
        return [Request(scheme, crossing)] * len(sentences)

    def _report_unseen(self, trees: Iterable[tuple[int, Tree]]) -> None:
        known = [{"", *(label for chain in scheme.chains for label in chain)} for scheme in self.schemes]
        for scheme, tree in trees:
            for node in tree.nodes:
                if node.label not in known[scheme] and (scheme, node.label) not in self._reported:
                    self._reported.add((scheme, node.label))
                    warnings.warn(
                        f"The label {node.label!r} was not in the training data, so it cannot be predicted. If it has "
                        f"a function tag, set the reader's `separators`. It is in {str(tree)[:300]}",
                        stacklevel=3,
                    )


def _scheme_name(doc: Doc) -> str | None:
    return doc.user_data.get(SCHEME_KEY)


def _gold(example: Example) -> list[tuple[Sentence, Tree]]:
    """The reference's trees. Where tokens differ, a gold word reads the token in which it starts."""
    index, doc = index_of(example.reference), example.predicted
    if index is None:
        return []
    starts, count = [], 0
    words = [token for token in doc if not token.is_space]
    for token in words:
        starts.append(count)
        count += len("".join(token.text.split()))
    pairs, count = [], 0
    for placed in index.whole():
        tokens = []
        for word in placed.tree.words:
            tokens.append(words[bisect_right(starts, count) - 1].i)
            count += len("".join(word.split()))
        pairs.append((Sentence(doc, tokens, list(placed.tree.words)), placed.tree))
    return pairs


def _batches(docs: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    n_tokens = 0
    for doc in docs:
        batch.append(doc)
        n_tokens += len(doc)
        if len(batch) >= max_docs or n_tokens >= TOKENS_PER_BATCH:
            yield batch
            batch, n_tokens = [], 0
    if batch:
        yield batch
