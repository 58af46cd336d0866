"""What another MCP client needs, to start our server."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

from meshwright.core.paths import own_command
from meshwright.core.text import tr_later
from meshwright_bridge.api.files import home


@dataclass(frozen=True)
class ClientConfig:
    client: str
    text: Callable[[], str]
    advice: str


def _environment() -> dict[str, str]:
    return {"MESHWRIGHT_HOME": str(home())} if os.environ.get("MESHWRIGHT_HOME") else {}


def _block() -> str:
    command, *arguments = own_command()
    entry = {"command": command, "args": [*arguments, "mcp"]} | ({"env": _environment()} if _environment() else {})
    return json.dumps({"mcpServers": {"meshwright": entry}}, ensure_ascii=False, indent=2)


def _command_line() -> str:
    variables = [word for name, value in _environment().items() for word in ("--env", f"{name}={value}")]
    words = ["claude", "mcp", "add", *variables, "--scope", "user", "meshwright", "--", *own_command(), "mcp"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


CONFIGS = (
    ClientConfig("Claude Code", _command_line, tr_later("Copied. Paste it into a terminal, and press Enter.")),
    ClientConfig(
        "Claude Desktop",
        _block,
        tr_later(
            "Copied. Add it to claude_desktop_config.json (Settings, Developer, Edit Config), and restart Claude."
        ),
    ),
    ClientConfig("Cursor", _block, tr_later("Copied. Add it to .cursor/mcp.json in your home folder.")),
)
