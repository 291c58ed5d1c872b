"""Finds the subcommand, reads its settings, runs it, and turns its failure into an exit status."""

import argparse
import ast
import asyncio
import os
import signal
import sys
from collections.abc import Coroutine, Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from typing import Any

from erp_harness.cli import settings_file
from erp_harness.cli.flags import add_flags
from erp_harness.core.errors import HarnessError
from erp_harness.core.logs import configure_logs
from erp_harness.core.settings.loader import read_settings

_NOT_COMMANDS = {"__init__", "main", "flags", "settings_file"}
_EXIT_STATUS = (
    "Exit status: 0 done, 1 a gate failed, 2 bad input, 3 trials ended in an error or the ERP "
    "could not start."
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the `erp-harness` command with these arguments, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = _parser(arguments[0] if arguments else None)
    flags = vars(parser.parse_args(arguments))
    if flags["command"] is None:
        parser.print_help()
        return 2
    configure_logs(verbose=flags["verbose"])
    try:
        command = _module(flags["command"])
        return asyncio.run(_until_signal(command.main(_settings(command, flags))))
    except HarnessError as error:
        print(f"erp-harness: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except Exception:
        # Python's own status for this is 1, which would tell a pipeline that a gate had failed.
        sys.excepthook(*sys.exc_info())
        return HarnessError.exit_status


def all_settings() -> dict[str, set[str]]:
    return {name: set(_module(name).Settings.model_fields) for name in _commands()}


def _commands() -> dict[str, Path]:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return {file.stem: file for file in files if file.stem not in _NOT_COMMANDS}


def _module(command: str) -> ModuleType:
    return import_module(f"erp_harness.cli.{command}")


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command is imported, which keeps the start quick."""
    parser = argparse.ArgumentParser(
        prog="erp-harness",
        description="Find out whether an AI agent can be trusted with your ERP.",
        epilog=_EXIT_STATUS,
    )
    parser.add_argument("--version", action="version", version=version("erp-harness"))
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands = _commands()
    for name in [chosen] if chosen in commands else commands:
        about = ast.get_docstring(ast.parse(commands[name].read_bytes())) or ""
        subparser = subparsers.add_parser(
            name, help=about.partition("\n")[0], description=about, allow_abbrev=False
        )
        if name == chosen:
            add_flags(subparser, _module(name).Settings)
            subparser.add_argument(
                "--config", type=Path, help=f"The settings file. Default: {settings_file.DEFAULT}."
            )
            subparser.add_argument("-v", "--verbose", action="store_true", help="Log every step.")
    return parser


def _settings(command: ModuleType, flags: dict[str, Any]) -> Any:
    named = flags["config"] or os.environ.get("ERP_HARNESS_CONFIG")
    path = Path(named or settings_file.DEFAULT)
    file = {}
    if named or path.is_file():
        file = settings_file.read_settings_file(
            path,
            flags["command"],
            command.Settings.model_fields,
            all_settings,
        )
    given = {name: flags[name] for name in command.Settings.model_fields}
    return read_settings(command.Settings, given, file, str(path))


async def _until_signal(work: Coroutine[Any, Any, int]) -> int:
    """Ctrl-C and SIGTERM cancel the command, which cleans up as it unwinds."""
    task = asyncio.ensure_future(work)
    received: list[int] = []

    def stop(number: int) -> None:
        if received:
            # What is left goes by itself, as after SIGKILL.
            os._exit(128 + number)
        received.append(number)
        print("erp-harness: stopping; press Ctrl-C again to quit at once", file=sys.stderr)
        task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop, number)
    try:
        return await task
    except asyncio.CancelledError:
        if not received:
            raise
        return 128 + received[0]
