"""The parsers and encoders that a config can name."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Literal

from spacy.util import registry
from thinc.api import Model

from ..decoders.building import build_chart_decoder, build_ply_decoder
from ..decoders.patterns import Patterns
from ..decoders.ply.composition import Composition
from ..decoders.protocol import Decoder
from ..encoders.bert import Activation
from ..encoders.pretrained import load_bert, load_gpt2
from ..errors import NccpError
from ..plies import SYSTEMS, System
from ..plies.system import JOINT
from .encoders import BertEncoder, Gpt2Encoder
from .parser import ParserLayer
from .shim import ModuleShim
from .tok2vec import frozen

PACKAGED_MODEL = Path(__file__).parent.parent / "models" / "en" / "model"
PACKAGED_SPLITTER = PACKAGED_MODEL.with_name("sentences")  # apart, so that it can change without the large file
MIN_PIECES = 16

Context = Literal["attention", "lstm"]

for _name, _options in {**SYSTEMS, "Patterns": Patterns}.items():
    registry.misc.register(f"nccp.{_name}.v1", func=_options)


@registry.architectures("nccp.Parser.v1")
def build_parser(
    tok2vec: Model,
    system: System,
    width: int = 256,
    context: Context = "attention",
    context_width: int = 128,
    composition: Composition = "softmax",
    word_context: Context = "lstm",
    word_depth: int = 0,
    segment: bool = False,
    patterns: Patterns | None = None,
    learn_rate_scale: float = 1.0,
) -> Model:
    """A ply parser.

    tok2vec (Model): nccp.Encoder.v1, or any layer from Docs to token vectors, such as a listener.
    system (System): nccp.CB.v1, nccp.CM.v1, nccp.DB.v1, nccp.DM.v1, nccp.GB.v1 or nccp.GM.v1.
    width (int): Of the vectors that are composed.
    context (str): What looks along each ply: convolution and attention, or the thesis's BiLSTM.
    context_width (int): Of its states.
    composition (str): Children's weights come from the context (softmax), or as in the thesis's Table 4.4.
    word_context (str), word_depth (int): Layers over the words, for a `tok2vec` that sees no context.
    segment (bool): Read characters, and find the words in a ply before the first.
    patterns (Patterns | None): nccp.Patterns.v1 adds the non-local losses.
    learn_rate_scale (float): Multiplies the optimizer's rate for all above the encoder.
    """
    _check_even(context_width=context_width, width=width * bool(word_depth))
    if segment and JOINT not in system.signals:
        raise NccpError("Segmentation needs a system with joints, such as nccp.CM.v1")
    arguments = {
        "width": width,
        "context": context,
        "context_width": context_width,
        "composition": composition,
        "system": type(system).__name__,
        "system_options": asdict(system),
        "word_context": word_context,
        "word_depth": word_depth,
        "segments": segment,
    }
    shim: ModuleShim[Decoder] = ModuleShim(build_ply_decoder, configured=arguments, learn_rate_scale=learn_rate_scale)
    return ParserLayer(tok2vec, shim, patterns)


@registry.architectures("nccp.Chart.v1")
def build_chart(
    tok2vec: Model,
    width: int = 256,
    word_context: Context = "attention",
    word_depth: int = 0,
    patterns: Patterns | None = None,
    n_codes: int = 0,
    phase_steps: int = 1245,
    learn_rate_scale: float = 1.0,
) -> Model:
    """A span chart parser, for continuous trees. The arguments not listed are as in nccp.Parser.v1.

    n_codes (int): Replace each word's vector by one of this many codes, so that the chart sees only those.
    phase_steps (int): The length of each of the three phases in which the codes are learned.
    """
    _check_even(width=width * bool(word_depth))
    codes = {"n_codes": n_codes, "phase_steps": phase_steps} if n_codes else None
    arguments = {"width": width, "word_context": word_context, "word_depth": word_depth, "codes": codes}
    shim: ModuleShim[Decoder] = ModuleShim(build_chart_decoder, configured=arguments, learn_rate_scale=learn_rate_scale)
    return ParserLayer(tok2vec, shim, patterns)


@registry.architectures("nccp.Packaged.v1")
def build_packaged() -> Model:
    """The English model in the wheel. Initialising leaves its weights alone, so it can be fine-tuned."""
    encoder = BertEncoder(partial(load_bert, ""), {})
    model = ParserLayer(encoder, ModuleShim(build_ply_decoder), None)
    model.from_disk(PACKAGED_MODEL)
    model.set_splitter(PACKAGED_SPLITTER.read_bytes())
    model.init, model.language = _keep_weights, "en"
    return model


@registry.architectures("nccp.Encoder.v1")
def build_encoder(
    name: str,
    n_layers: int | None = None,
    inner_width: int | None = None,
    max_pieces: int = 256,
    train_embeddings: bool = False,
    n_heads: int | None = None,
    whole_words: bool = False,
    activation: Activation = "gelu",
) -> Model:
    """Our own transformer, which reads sentence by sentence and has the int8 path.

    name (str): A Hugging Face BERT or RoBERTa model, or its folder. It is read only at initialisation.
    n_layers (int | None): Keep only this many of its first layers.
    inner_width (int | None): Prune each feed-forward block to this many units.
    max_pieces (int): Longer sentences are read in overlapping windows.
    train_embeddings (bool): Also update the table of pieces.
    n_heads (int | None): Prune each layer to this many attention heads.
    whole_words (bool): Read one row for each word, not each piece. It is faster, and needs long training.
    activation (str): "relu" costs the fast path nothing, but is not what the model was pretrained with.
    """
    if max_pieces < MIN_PIECES:
        raise NccpError(f"`max_pieces` must be at least {MIN_PIECES}, not {max_pieces}")
    options: dict[str, Any] = {"n_layers": n_layers, "inner_width": inner_width, "max_pieces": max_pieces}
    options |= {"train_embeddings": train_embeddings, "n_heads": n_heads}
    options |= {"whole_words": whole_words, "activation": activation}
    return BertEncoder(partial(load_bert, name, **options), options)


@registry.architectures("nccp.CausalEncoder.v1")
def build_causal_encoder(name: str, n_layers: int | None = None) -> Model:
    """A GPT-2 model or its folder, which reads left to right. The arguments are as in nccp.Encoder.v1."""
    return Gpt2Encoder(partial(load_gpt2, name, n_layers=n_layers), {"n_layers": n_layers})


@registry.architectures("nccp.Frozen.v1")
def build_frozen(tok2vec: Model) -> Model:
    """A listener to a component that is not trained. Read the corpus through nccp.Annotated.v1, which runs that."""
    return frozen(tok2vec)


def _keep_weights(model: Model, X: Any = None, Y: Any = None) -> None:
    pass


def _check_even(**widths: int) -> None:
    for name, width in widths.items():
        if width % 2:
            raise NccpError(f"`{name}` must be even, not {width}")
