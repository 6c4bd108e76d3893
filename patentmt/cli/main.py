"""The `patentmt` command: its subcommands, and how failures reach the user."""

import errno
import gc
import importlib
import logging
from typing import Any

import click

from patentmt import __version__
from patentmt.errors import PatentmtError
from patentmt.text.controls import escaped

# Each is the attribute of that name in the module of that name.
COMMANDS = (
    "replace",
    "check",
    "terms",
    "translate",
    "fetch",
    "prepare",
    "extract",
    "align",
    "smt",
    "nmt",
    "realign",
    "tune",
    "evaluate",
    "waitk",
    "plan",
)

# The extra in setup.cfg that brings each optional library.
EXTRAS = {"torch": "train", "transformers": "train", "matplotlib": "train", "distributed": "cluster"}


def _printable(message: str) -> str:
    """A message may quote a user's text."""
    return "\n".join(map(escaped, message.split("\n")))


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(importlib.import_module(f"patentmt.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PatentmtError as error:
            raise click.ClickException(_printable(str(error))) from error
        except ModuleNotFoundError as error:
            library = (error.name or "").partition(".")[0]
            wanted = f".[{EXTRAS[library]}]" if library in EXTRAS else "."
            raise click.ClickException(
                f"this needs {library}, which is not installed. Run `pip install '{wanted}'` in patentmt's folder."
            ) from error
        except MemoryError as error:
            raise click.ClickException("out of memory. Split the input, or free some memory.") from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly on a closed pipe
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from error


class _StandardError(logging.Handler):
    """Looks standard error up for each record, since a progress bar stands in for it while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(
            ("Warning: " if record.levelno >= logging.WARNING else "") + _printable(record.getMessage()), err=True
        )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="patentmt")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress or summaries.")
def main(quiet: bool) -> None:
    """Right and uniform terms in Japanese-to-English patent translations, from any engine."""
    # A run makes millions of small objects that all stay in use, and the collector would visit them again and again.
    gc.set_threshold(100_000)
    log = logging.getLogger("patentmt")
    log.handlers = [_StandardError()]
    log.propagate = False
    log.setLevel(logging.WARNING if quiet else logging.INFO)
