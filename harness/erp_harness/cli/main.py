"""Finds the subcommand, reads its settings, runs it, and turns its failure into an exit status."""

import argparse
import ast
import asyncio
import io
import os
import signal
import sys
from collections.abc import Coroutine, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import version
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any

from erp_harness.cli.flags import add_flags
from erp_harness.cli.settings_file import DEFAULT_FILE, TOLERANCES, Fields, read_settings_file
from erp_harness.core.errors import BadInput, HarnessError
from erp_harness.core.logs import configure_logs
from erp_harness.core.settings.base import LogOptions
from erp_harness.core.settings.loader import flag, read_settings
from erp_harness.reports.decision.tolerances import parse_tolerances

_NOT_COMMANDS = {"__init__", "main", "flags", "settings_file", "shared_options"}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the `erp-harness` command with these arguments, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = _build_parser(arguments[0] if arguments else None)
    flags = vars(parser.parse_args(arguments))
    if flags["command"] is None:
        parser.print_help()
        return 2
    try:
        command = command_module(flags["command"])
        return asyncio.run(_cancel_on_signal(command.main(*_load_settings(command, flags))))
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


@cache
def all_settings() -> dict[str, Fields]:
    """Return the fields of every command's settings. This imports all the commands."""
    return {name: _option_fields(command_module(name)) for name in command_files()}


def _option_fields(command: ModuleType) -> Fields:
    return {**command.Settings.model_fields, **LogOptions.model_fields}


def command_files() -> dict[str, Path]:
    """Return each command's name and source file, without importing it."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    return {file.stem: file for file in files if file.stem not in _NOT_COMMANDS}


def command_module(command: str) -> ModuleType:
    return import_module(f"erp_harness.cli.{command}")


def _build_parser(chosen: str | None) -> argparse.ArgumentParser:
    """Build the argument parser. Only the chosen command is imported, for a quick start."""
    parser = argparse.ArgumentParser(
        prog="erp-harness",
        description="Find out whether an AI agent can be trusted with your ERP.",
        epilog="Exit status: 0 done, 1 a gate failed, 2 bad input, 3 trials ended in an error or "
        "the ERP could not start.",
    )
    parser.add_argument("--version", action="version", version=version("erp-harness"))
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands = command_files()
    for name in [chosen] if chosen in commands else commands:
        about = ast.get_docstring(ast.parse(commands[name].read_bytes())) or ""
        summary = about.partition("\n")[0]
        subparser = subparsers.add_parser(
            name, help=summary, description=about, allow_abbrev=False, add_help=False
        )
        if name == chosen:
            command = command_module(name)
            main_flags, refused = getattr(command, "MAIN_FLAGS", ()), _refused_flags(command)
            add_flags(subparser, command.Settings, main_flags, refused)
    return parser


def _refused_flags(command: ModuleType) -> Mapping[str, str]:
    """Return the flags of a command's groups that it cannot use, each with the cause."""
    return getattr(command, "REFUSED_FLAGS", {})


def _load_settings(command: ModuleType, flags: dict[str, Any]) -> list[Any]:
    """Return the arguments of a command's `main`: its settings, and tolerances if it takes them.

    They come from flags, variables and the settings file. It also sets up the log.
    """
    named = flags["config"] or os.environ.get("ERP_HARNESS_CONFIG")
    path, file = Path(named or DEFAULT_FILE), {}
    if named or path.is_file():
        file = read_settings_file(path, flags["command"], _option_fields(command), all_settings)
    logs = read_settings(LogOptions, {"verbose": flags["verbose"]}, file, str(path))
    configure_logs(verbose=logs.verbose)
    given = {name: flags[name] for name in command.Settings.model_fields}
    refused = _refused_flags(command)
    for name, cause in refused.items():
        if given[name] is not None:
            raise BadInput(f"{flags['command']} cannot use {flag(name)}: {cause}")
    # A variable or a key of such a name is meant for another command.
    settings = read_settings(command.Settings, given, file, str(path), ignored=refused)
    if TOLERANCES not in signature(command.main).parameters:
        return [settings]
    return [settings, parse_tolerances(file.get(TOLERANCES, {}), str(path))]


async def _cancel_on_signal(work: Coroutine[Any, Any, int]) -> int:
    """Run the command, and cancel it on Ctrl-C or SIGTERM so that it can clean up."""
    task = asyncio.ensure_future(work)
    received: list[int] = []

    def stop(number: int) -> None:
        if received:
            # Containers and child processes then end by themselves, as after SIGKILL.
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
