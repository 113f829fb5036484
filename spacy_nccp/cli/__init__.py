"""The `nccp` command. Commands import spaCy and NumPy only if they need them, so that the others start at once."""

import atexit
import gc
import os
import signal
import sys
import warnings
from typing import Annotated, Any

import typer

from ..errors import NccpError
from ..files import describe_error
from .analyze import analyze
from .complexity import complexity
from .convert import convert
from .distribute import distribute
from .draw import draw
from .evaluate import evaluate
from .init import init
from .options import tell
from .parse import parse
from .query import query

OBJECTS_PER_COLLECTION = 50_000

app = typer.Typer(
    help="Constituency parsing, and tools for treebanks. A file named - is standard input or output.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (parse, complexity, evaluate, convert, query, draw, analyze, distribute, init):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"spacy-nccp {version('spacy-nccp')}")
        raise typer.Exit


@app.callback()
def _common_options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the release.")] = False,
) -> None:
    pass


# Releases of Typer keep it in different modules.
UsageError: Any = typer.BadParameter.__base__


def _skip_last_collection() -> None:
    if "triton" not in sys.modules:  # it would report its uncollected objects as leaks, in dozens of lines
        gc.freeze()


def main() -> None:
    """Run a command, and turn a user's mistake into one line and an exit status."""
    warnings.formatwarning = lambda message, *_, **__: f"nccp: warning: {message}\n"  # type: ignore[assignment]
    # As an exception, it lets a half-written file be deleted.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Trees and torch are millions of objects, which the collector would go through again and again, and at the exit.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(_skip_last_collection)
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="nccp", standalone_mode=False) or 0)
    except UsageError as error:
        tell(f"{error.format_message().rstrip('.')}. See `{error.ctx.command_path if error.ctx else 'nccp'} --help`")
        sys.exit(2)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (NccpError, OSError) as error:
        sys.exit(f"nccp: {describe_error(error)}")
