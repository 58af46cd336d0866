"""The command line's grammar."""

import argparse
import os
from pathlib import Path

from meshwright.core.prompts import versions
from meshwright_bridge.api.file_operations import MAX_LODS
from meshwright_bridge.api.permissions import Permission
from meshwright_bridge.api.presets import PRESETS

_COMMANDS = {
    "run": "one agent run with no window",
    "mcp": "the MCP server, on standard input and output or on HTTP",
    "export": "a checked export of a .blend file",
    "install-addon": "install and enable the add-on in Blender",
    "doctor": "say what is wrong with the set-up, and how to mend it",
    "bench": "run the task suite against the configured model",
}


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    command = arguments[0] if arguments and arguments[0] in _COMMANDS else None
    if command is None:
        return _checked(_app_parser(), arguments)
    parser = argparse.ArgumentParser(
        f"meshwright {command}", description=f"{_COMMANDS[command][0].upper()}{_COMMANDS[command][1:]}."
    )
    parser.set_defaults(command=command, file=None, prompt_version=None)
    if command == "install-addon":
        parser.add_argument("--blender", metavar="PATH", default="", help="the Blender program to install it into")
    elif command == "bench":
        parser.add_argument("--levels", type=int, nargs="+", default=[], choices=[1, 2, 3, 4], help="only these levels")
        parser.add_argument(
            "--tags", nargs="+", default=[], metavar="TAG", help="only tasks with one of these tags, or names"
        )
        parser.add_argument("--out", type=Path, metavar="DIR", help="the folder for each task's results")
    elif command == "export":
        _add_export_options(parser)
    elif command != "doctor":
        _add_choice_of_blender(parser)
        parser.add_argument(
            "--allow",
            action="append",
            default=[],
            type=Permission,
            choices=list(Permission),
            help="let scripts do this without asking; may be repeated",
        )
    if command in ("run", "bench"):
        parser.add_argument("--verify", action="store_true", help="plan, check the result, and mend what fails")
        _add_prompt_version(parser)
    if command == "mcp":
        parser.add_argument("--workspace", type=Path, metavar="DIR", help="where relative paths lead")
        parser.add_argument("--for-the-app", action="store_true", help=argparse.SUPPRESS)
        parser.add_argument("--http", type=int, metavar="PORT", help="serve streamable HTTP on this computer")
        parser.add_argument("--all-tools", action="store_true", help="list the toolkits too, which find_tools finds")
    if command == "run":
        parser.add_argument("prompt", help="what to make or change")
        parser.add_argument("--blend", dest="file", type=Path, metavar="FILE", help="start from it; it is not changed")
        parser.add_argument("--out", type=Path, metavar="DIR", help="the folder for the results")
        parser.add_argument("--json", action="store_true", help="print one JSON object, and no progress")
    return _checked(parser, arguments[1:])


def _checked(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    options = parser.parse_args(arguments)
    if options.command in (None, "run") and os.environ.get("BLENDER_MCP_COMMAND", "").strip():
        opens_a_file = options.command == "run" and options.file and not options.instance
        if options.engine or opens_a_file:
            option = "--engine" if options.engine else "--blend, which opens the file in the engine,"
            parser.error(f"{option} cannot be used with BLENDER_MCP_COMMAND: that server drives its own Blender")
    return options


def _app_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "meshwright",
        description="Chat with Claude, and watch the model appear in Blender. With no command, opens the app.",
        epilog="commands:\n" + "\n".join(f"  {name:<15}{purpose}" for name, purpose in _COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(command=None)
    parser.add_argument("file", nargs="?", type=_blend_file, metavar="FILE.blend", help="the file to work on")
    _add_choice_of_blender(parser)
    _add_prompt_version(parser)
    return parser


def _add_export_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.blend", help="it is not changed")
    parser.add_argument("--preset", required=True, choices=list(PRESETS), help="where the result is going")
    parser.add_argument("--out", type=Path, default=Path(), metavar="PATH", help="a file, a folder or a game project")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--selection", action="store_true", help="only what is selected, and its children")
    scope.add_argument("--collection", default="", metavar="NAME", help="only this collection")
    parser.add_argument("--lods", type=int, default=0, choices=range(MAX_LODS + 1), help="add lighter levels of detail")
    parser.add_argument("--collision", action="store_true", help="add collision meshes")
    parser.add_argument("--replace", action="store_true", help="replace a file of the same name")
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")


def _add_prompt_version(parser: argparse.ArgumentParser) -> None:
    purpose = "a version of the prompts, or a folder with some to use in their place"
    parser.add_argument("--prompt-version", type=_prompt_folder, metavar="VERSION", help=purpose)


def _prompt_folder(text: str) -> Path:
    if folder := versions().get(text) or (Path(text).absolute() if any(Path(text).glob("*.md")) else None):
        return folder
    raise argparse.ArgumentTypeError(f"{text!r} is neither a version ({', '.join(versions())}) nor a folder of prompts")


def _add_choice_of_blender(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--engine", action="store_true", help="use a private Blender with no window")
    choice.add_argument("--instance", metavar="ID", help="use the open Blender with this id or file name")


def _blend_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text!r} is neither a file nor a command ({', '.join(_COMMANDS)})")
    return Path(text)
