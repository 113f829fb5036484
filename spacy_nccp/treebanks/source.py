"""What every reader shares: the file being read, and errors that say where in it they are."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..errors import TreebankError


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise TreebankError(f"there is no encoding {encoding!r}") from None


@dataclass(frozen=True)
class Source:
    """An open file. With `on_malformed`, a bad tree is reported to it and skipped."""

    name: str
    stream: io.BufferedReader
    encoding: str = "utf-8"
    on_malformed: Callable[[TreebankError], None] | None = None

    def lines(self, max_length: int = -1) -> Iterator[tuple[int, str]]:
        """Each line with its number. A line over `max_length` comes in parts."""
        number = 0
        try:
            text = io.TextIOWrapper(self.stream, self.encoding)
            for number, line in enumerate(iter(lambda: text.readline(max_length), ""), 1):
                # Joining files leaves byte-order marks on later lines too.
                yield number, line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise TreebankError(
                f"{self.name}, after line {number}: the text is not {self.encoding}. "
                "Name its encoding, as in --encoding latin-1 or --encoding utf-16"
            ) from error

    def error(self, line: int | None, cause: object) -> TreebankError:
        return TreebankError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    @contextmanager
    def reading_tree(self, line: int | None, number: int | None = None) -> Iterator[None]:
        """Give the errors of one tree their place, and skip the tree if that is allowed."""
        try:
            yield
        except TreebankError as cause:
            error = self.error(line, f"tree {number}: {cause}" if number else cause)
            if self.on_malformed is None:
                raise error from None
            self.on_malformed(error)
