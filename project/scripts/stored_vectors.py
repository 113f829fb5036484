"""A frozen encoder's vectors for a whole corpus, made once, and a layer that looks them up in place of encoding."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import srsly
import torch
from spacy.util import registry
from thinc.api import Model, get_torch_default_device
from torch import Tensor

from spacy_nccp.arrays import Ints, ranges, starts_of
from spacy_nccp.encoders.words import Words
from spacy_nccp.layers.architectures import build_encoder
from spacy_nccp.layers.chunking import sentence_chunks
from spacy_nccp.layers.protocol import Encoding, Precision, WordEncoder
from spacy_nccp.runtime.threads import available_threads
from spacy_nccp.sentences.text import Text
from spacy_nccp.tensors.crossing import as_array

ARCHITECTURE = "stored_vectors.v1"
VECTORS = "vectors.npy"
SENTENCES = "sentences.json"  # written last, so it marks a finished folder


def store_vectors(encoder_name: str, sentences: Sequence[Sequence[str]], folder: Path) -> None:
    """encoder_name: As nccp.Encoder.v1 takes it."""
    text = Text.of_words(sentences)
    encoder = build_encoder(encoder_name)
    assert isinstance(encoder, WordEncoder)
    vectors = np.empty((len(text.words.ids), encoder.start(text)), dtype=np.float16)
    encode = encoder.for_parsing(text, Precision(int8=False))

    def fill(chunk: Ints) -> None:
        with torch.no_grad():
            vectors[text.words.positions(chunk)] = as_array(encode(chunk))

    with ThreadPoolExecutor(available_threads()) as pool:
        list(pool.map(fill, sentence_chunks(text.words.lengths, available_threads())))
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / VECTORS, vectors)
    srsly.write_json(folder / SENTENCES, sentences)


@registry.architectures(ARCHITECTURE)
def build_stored_vectors(folder: str) -> Model:
    return StoredVectors(Path(folder))


class StoredVectors(Model):
    """A `WordEncoder` for only the sentences that were stored."""

    learns_in_shards = is_exact = True

    def __init__(self, folder: Path) -> None:
        sentences = [tuple(words) for words in srsly.read_json(folder / SENTENCES)]
        starts = starts_of(np.array([len(words) for words in sentences]))
        self._starts = dict(zip(sentences, starts.tolist(), strict=True))
        self._vectors = np.load(folder / VECTORS, mmap_mode="r")
        super().__init__("stored-vectors", lambda model, text, is_train: (self._look_up(text.words), None))

    def _look_up(self, words: Words) -> Tensor:
        starts = np.array([self._starts[tuple(sentence)] for sentence in words.sentences()])
        vectors = torch.from_numpy(self._vectors[ranges(starts, words.lengths)])
        return vectors.to(get_torch_default_device(), torch.float32)

    def start(self, sample: Text) -> int:
        return self._vectors.shape[1]

    def for_parsing(self, text: Text, precision: Precision) -> Callable[[Ints], Tensor]:
        return lambda sentences: self._look_up(text.words.select(sentences))

    def for_training(self, text: Text, precision: Precision) -> Encoding:
        return Encoding(self._look_up(text.words), [], lambda gradients: None)

    def pass_over(self, text: Text) -> None:
        pass
