"""The `nccp` factory and its settings. spaCy imports this module whenever it starts."""

from collections.abc import Callable
from typing import Literal

from spacy.language import Language
from thinc.api import Model

from ..attributes import extensions
from . import architectures  # noqa: F401  (registers the systems)
from .component import ConstituencyParser
from .requests import REQUIRED_SPANS

# So that Docs parsed elsewhere can be read. benepar's names wait for the component.
extensions.register(force=False)


@Language.factory(
    "nccp",
    assigns=["doc._.parse", "doc._.constituents", "doc._.discontinuous", "token.tag", "token.is_sent_start"],
    default_config={
        "model": {"@architectures": "nccp.Packaged.v1"},
        "discontinuous": None,
        "scheme": None,
        "required_spans": REQUIRED_SPANS,
        "root_label": None,
        "chunks": False,
        "int8": True,
        "bf16": True,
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
    required_spans: str,
    root_label: str | None,
    chunks: bool,
    int8: bool,
    bf16: bool,
    loss: Literal["hinge", "cross-entropy"],
    loss_weights: dict[str, float],
    scorer: Callable | None,
) -> ConstituencyParser:
    """Make the component.

    discontinuous (bool | None): Whether phrases may have gaps. None leaves it to the model's first scheme.
    scheme (str | None): The annotation scheme, unless `doc._.nccp_scheme` names one.
    required_spans (str): The key in `doc.spans`, or "ents", whose spans must be phrases.
    root_label (str | None): The label of every root, unless `doc._.nccp_root_label` names one.
    chunks (bool): Stop after one ply, and give flat base phrases under a ROOT.
    int8 (bool): Use int8 products on a CPU, if the model has our own encoder.
    bf16 (bool): Use bfloat16 products in that encoder for training and on a GPU, if the hardware has them.
    loss (str): For the yes-or-no signals.
    loss_weights (dict[str, float]): By the loss's name. `structure` serves the signals that are not named.
    """
    return ConstituencyParser(
        nlp.vocab,
        model,
        name,
        discontinuous=discontinuous,
        scheme=scheme,
        required_spans=required_spans,
        root_label=root_label,
        chunks=chunks,
        int8=int8,
        bf16=bf16,
        loss=loss,
        loss_weights=loss_weights,
        scorer=scorer,
    )
