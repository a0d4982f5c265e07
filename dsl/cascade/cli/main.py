"""The `cascade` command. Each subcommand is a module, loaded only when it is called."""

import gc
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import NoReturn

import click

from cascade.cli.console import complain, give_up, prepare_streams, say
from cascade.diagnostics.messages import CallError, CaseError
from cascade.version import VERSION

MODULES = {
    "render": "render",
    "eval": "evaluate",
    "derive": "derive",
    "check": "check",
    "audit": "audit",
    "sweep": "sweep",
    "verify": "verify",
    "diff": "diff",
    "learn": "learn",
    "fit": "fit",
    "study": "study",
    "batch": "batch",
    "simulate": "simulate",
    "import": "import_network",
    "export": "export",
    "workbench": "workbench",
    "new": "new",
    "fmt": "fmt",
    "lsp": "lsp",
}

OBJECTS_BETWEEN_COLLECTIONS = 200_000
_EPILOG = """\b
Example: cascade new my-case.casc
Tab completion: eval "$(_CASCADE_COMPLETE=bash_source cascade)", or zsh_source
"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        command: click.Command = import_module(f"cascade.cli.{MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: say(f"cascade: warning: {message}", err=True)
                super().invoke(ctx)
        except CaseError as error:
            complain(error.diagnostics)
            sys.exit(1)
        except CallError as error:
            say(f"cascade: error: {error}", err=True)
            sys.exit(2)
        except MemoryError:
            say("cascade: error: this input needs more memory than there is", err=True)
            sys.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EPILOG)
@click.version_option(VERSION, prog_name="cascade")
def cascade() -> None:
    """What evidence from fallible sources is worth: likelihood ratios, derived, audited and reported.

    Exit status: 0 done, 1 the input is at fault, 2 the call is, 3 `verify` cannot vouch for a page.
    """


def _leave(number: int, frame: object) -> NoReturn:
    """By an exception, so that drafts are removed on the way out."""
    sys.exit(128 + number)


def main() -> None:
    # A large case is many small objects and no garbage. Looking as often as Python would doubles the time.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # From the moment that numpy loads, its idle threads would spin for 2^28 cycles, and take the processor from us.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    prepare_streams()
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _leave)
    try:
        # On Windows click would expand every argument, and `--missing *` would become the names of files.
        cascade(prog_name="cascade", windows_expand_args=False)
    except OSError as error:  # such as a full disk under standard output
        give_up(error)
    finally:
        gc.freeze()  # or Python searches all that is loaded for garbage, on its way out
