"""The `soundshift` command. Each subcommand has a module here that words its summary."""

import gc
import io
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from soundshift.cli.parsing import command_line
from soundshift.errors import InputError, RunError

COMMANDS = (
    *("check", "align", "prepare", "fit", "ppc", "compare", "predict", "report", "paper"),
    *("cognates", "laws", "reconstruct", "trees", "compile"),
)
DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"soundshift {version('soundshift')}")
        raise typer.Exit


def _global_options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Bayesian models of sound change. Try: soundshift fit example --model ggp",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_global_options)
    for name in COMMANDS:
        app.command(name)(command_line(name))
    return app


def main(args: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        build_app()(args=args, prog_name="soundshift")
    except SystemExit as stop:
        return int(stop.code or DONE)
    except (InputError, RunError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    return DONE


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Redirected on Windows, it could not hold IPA.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(200_000)  # imports and readers make many objects, and hardly any cycles
    # SIGTERM unwinds like Ctrl-C, so that drafts are removed and children stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
