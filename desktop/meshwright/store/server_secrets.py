"""Moving a server's secret values to the keyring, and filling them in again when it starts."""

import os
import re
import secrets
from collections.abc import Callable
from pathlib import Path

from meshwright.core.errors import UserError
from meshwright.core.logs import keep_out_of_logs
from meshwright.core.text import tr
from meshwright.store.settings import ServerEntry

_SLOT = re.compile(r"\$\{(?:(secret|env):)?(\w+)(?::-([^}]*))?\}")
_SECRET_NAME = (
    r"key|token|secret|passw|passphrase|pwd|auth|credential|cookie|bearer|(?<![a-z])(?:pat|pass|dsn|sig)(?![a-z])"
)
_NAMES_A_SECRET = re.compile(_SECRET_NAME, re.IGNORECASE)
_HOLDS_A_SECRET = re.compile(
    rf"(?i:{_SECRET_NAME})[\w-]{{0,40}}[\"']?\s?[=:]\s?\S|\s--?[\w-]{{0,40}}(?i:{_SECRET_NAME})[\w-]{{0,40}}\s"
    r"|://[^/@\s]{1,400}@|\b(?:sk-|gh[pousr]_|github_pat_|xox.-|hf_)\w"
)
_RANDOM = re.compile(r"[A-Za-z0-9]{24,}")


def hide_secrets(entry: ServerEntry) -> tuple[ServerEntry, dict[str, str]]:
    """Gives the entry as it may be written down, and what the keyring must hold for it."""
    hidden: dict[str, str] = {}

    def hide(label: str, value: str) -> str:
        if not _is_secret(label, value):
            return value
        hidden[name := secrets.token_hex(8)] = value
        return f"${{secret:{name}}}"

    return _rewritten(entry, hide), hidden


def secret_names(entry: ServerEntry) -> set[str]:
    return {name for kind, name, _ in _SLOT.findall(entry.model_dump_json()) if kind == "secret"}


def filled_in(entry: ServerEntry, kept: dict[str, str]) -> ServerEntry:
    """With its secrets, and with the variables that other clients let it name."""

    def fill(slot: re.Match[str]) -> str:
        kind, name, default = slot.groups()
        if kind == "secret":
            if not kept.get(name):
                raise UserError(tr("Its secret is not in the keyring. Edit the server, and enter it again."))
            for part in (kept[name], *re.split(r"[\s=:&@/?]", kept[name])):
                keep_out_of_logs(part)
            return _SLOT.sub(fill, kept[name])
        value = os.environ.get(name) or (str(Path.home()) if name == "userHome" else default)
        if value is None:
            raise UserError(tr("It needs the variable {name}, which is not set.").format(name=name))
        if _NAMES_A_SECRET.search(name):
            keep_out_of_logs(value)
        return value

    return _rewritten(entry, lambda _label, value: _SLOT.sub(fill, value))


def _is_secret(label: str, value: str) -> bool:
    if "${secret:" in value or _SLOT.sub("", value).strip().lower() in ("", "bearer", "true", "false"):
        return False
    is_path = re.match(r"[/~.]|[A-Za-z]:[\\/]", value)
    looks_random = not is_path and any(re.search(r"\d", run) for run in _RANDOM.findall(value))
    return bool(_NAMES_A_SECRET.search(label) or _HOLDS_A_SECRET.search(value) or looks_random)


def _rewritten(entry: ServerEntry, rewrite: Callable[[str, str], str]) -> ServerEntry:
    """`rewrite` is given each value, after the name or option that it goes by."""
    options = ["", *(each if each.startswith("-") and "=" not in each else "" for each in entry.args)]
    changes = {
        "args": [
            rewrite("" if each.startswith("--") else label, each)
            for label, each in zip(options, entry.args, strict=False)
        ],
        "env": {name: rewrite(name, value) for name, value in entry.env.items()},
        "headers": {name: rewrite(name, value) for name, value in entry.headers.items()},
    }
    return entry.model_copy(
        update=changes | {name: rewrite("", getattr(entry, name)) for name in ("command", "url", "cwd")}
    )
