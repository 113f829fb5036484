"""gzip, bzip2, xz and Zstandard, and the names of the other kinds of file that are no text."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .errors import TreebankError

# A file may unpack to the larger of these. Text shrinks about 4 times, and a treebank's XML about 30.
MAX_BYTES_OF_ANY_FILE = 100_000_000
MAX_RATIO = 200


class _Codec(NamedTuple):
    name: str
    suffix: str
    signature: bytes
    open: Callable[[BinaryIO, str], Any]


def _open_zstandard(stream: BinaryIO, mode: Any) -> Any:
    try:
        from compression import zstd  # here, since many builds of Python lack it
    except ImportError:
        raise TreebankError("This build of Python has no Zstandard. Use gzip, bzip2 or xz") from None
    return zstd.open(stream, mode)


_CODECS = (
    # Without a name or a time in its header, the same trees give the same bytes.
    _Codec("gzip", ".gz", rb"\x1f\x8b", lambda stream, mode: gzip.GzipFile("", mode, 6, stream, mtime=0)),
    _Codec("bzip2", ".bz2", rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", bz2.open),
    _Codec("xz", ".xz", rb"\xfd7zXZ\x00", lzma.open),
    _Codec("Zstandard", ".zst", rb"\x28\xb5\x2f\xfd", _open_zstandard),
)
_RESAVE = "Save it as .docx or plain text"
_FOREIGN = {
    rb"%PDF-": f"it is a PDF file. {_RESAVE}",
    rb"\{\\rtf": f"it is an RTF file. {_RESAVE}",
    rb"\xd0\xcf\x11\xe0": f"it is an old Office file such as .doc, or has a password. {_RESAVE}, without one",
    rb"PK\x03\x04.{26}mimetype": f"it is an OpenDocument or EPUB file. {_RESAVE}",
    rb"PK\x03\x04": "it is a zip archive. Unpack it, or if it is a Word document name it .docx",
    rb".{257}ustar(\x00|  \x00)": "it is a tar archive. Unpack it, and give the folder",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "it is an image",
}


def why_not_text(head: bytes) -> str | None:
    """What a file is and what to do with it, if its first bytes show a well-known kind that is no text."""
    return next((cause for signature, cause in _FOREIGN.items() if re.match(signature, head, re.DOTALL)), None)


def content_suffix(path: Path) -> str:
    """The suffix in lower case, without that of a compression: .txt for a.TXT.gz."""
    is_compressed = any(path.suffix.lower() == codec.suffix for codec in _CODECS)
    return Path(path.stem if is_compressed else path.name).suffix.lower()


def packing(stream: BinaryIO, path: Path) -> AbstractContextManager[BinaryIO]:
    """A stream that writes to this one, compressed if the path's suffix asks for that."""
    codec = next((codec for codec in _CODECS if path.suffix.lower() == codec.suffix), None)
    return codec.open(stream, "wb") if codec else nullcontext(stream)


def unpacked(stream: BufferedReader, name: str, size: int, buffer_size: int) -> BufferedReader:
    """The stream itself, or its content if it is compressed. `size` is the file's, or 0 for a pipe."""
    head = stream.peek(1)
    codec = next((codec for codec in _CODECS if re.match(codec.signature, head)), None)
    return BufferedReader(_Unpacking(stream, codec, name, size), buffer_size) if codec else stream


class _Unpacking(RawIOBase):
    """Gives damage its file's name, and stops a small file that unpacks without end."""

    def __init__(self, stream: BinaryIO, codec: _Codec, name: str, size: int) -> None:
        self._content, self._codec, self._name = codec.open(stream, "rb"), codec, name
        self._limit = max(MAX_BYTES_OF_ANY_FILE, MAX_RATIO * size)
        self._n_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._content.readinto(buffer)
        except Exception as error:  # each codec has errors of its own
            if isinstance(error, MemoryError) or getattr(error, "errno", None):  # no fault of the data
                raise
            raise TreebankError(f"{self._name}: the {self._codec.name} data is damaged or cut short: {error}") from None
        self._n_read += count
        if self._n_read > self._limit:
            raise TreebankError(
                f"{self._name}: it unpacks to over {self._limit:,} bytes. If that is right, unpack it first"
            )
        return count
