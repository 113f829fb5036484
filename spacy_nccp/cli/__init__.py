"""The `nccp` command. Commands import spaCy only if they need it, since that takes seconds."""

import os
import sys
import warnings

import typer

from ..errors import NccpError
from .analyze import analyze
from .convert import convert
from .distribute import distribute
from .draw import draw
from .evaluate import evaluate
from .parse import parse
from .query import query

app = typer.Typer(
    help="Constituency parsing, and tools for treebanks. A file named - is standard input or output.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (parse, evaluate, convert, query, draw, analyze, distribute):
    app.command()(command)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"nccp: warning: {message}\n"  # type: ignore[assignment]
    try:
        app(prog_name="nccp")
    except NccpError as error:
        sys.exit(f"nccp: {' '.join(str(error).splitlines())}")
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"nccp: {error.filename}: {error.strerror}" if error.filename else f"nccp: {error}")
