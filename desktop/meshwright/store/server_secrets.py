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
    r"(?i:(?:api|access|secret|private)?key|token|secret|passw(?:or)?d|passphrase|authorization|credentials?|cookie)(?![A-Za-z])"
    r"|(?i:(?<![a-z])(?<!no-)(?:pat|pass|pwd?|dsn|sig|auth)(?![a-z]))"
)
_NAMES_A_SECRET = re.compile(rf"{_SECRET_NAME}|^-k$")
# Each group is the part that must stay out of logs.
_SECRET_PART = re.compile(
    rf"""(?:{_SECRET_NAME})["']?\s?[=:]\s?["']?(?:Bearer\s|Basic\s)?([^\s&"']+)|\s--?[\w-]{{0,40}}?(?:{_SECRET_NAME})\s+(\S+)"""
    r"|Bearer\s+(\S+)|://(?:[^/@\s:]{0,200}:)?([^/@\s]{1,400})@|\b((?:sk-|gh[pousr]_|github_pat_|xox.-|hf_|AIza)[\w-]+)"
)
_RANDOM = re.compile(
    r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)[A-Za-z0-9]{24,}|(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)


def hide_secrets(entry: ServerEntry) -> tuple[ServerEntry, dict[str, str]]:
    """Gives the entry as it may be written down, and what the keyring must hold for it."""
    hidden: dict[str, str] = {}

    def hide(label: str, value: str) -> str:
        if not _is_secret(label, value):
            return value
        hidden[name := secrets.token_hex(8)] = value
        return f"${{secret:{name}}}"

    return _rewritten(entry, hide), hidden


def secret_names(text: str) -> set[str]:
    return {name for kind, name, _ in _SLOT.findall(text) if kind == "secret"}


def filled_in(entry: ServerEntry, kept: dict[str, str]) -> ServerEntry:
    """With its secrets, and with the variables that other clients let it name."""

    def fill(slot: re.Match[str]) -> str:
        kind, name, default = slot.groups()
        if kind == "secret":
            if not kept.get(name):
                raise UserError(tr("Its secret is not in the keyring. Edit the server, and enter it again."))
            for part in (kept[name], *_secret_parts(kept[name])):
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
    written = _SLOT.sub(lambda slot: slot[3] or "", value).strip()  # What is there beside references.
    if written.lower() in ("", "bearer", "true", "false"):
        return False
    return bool(_secret_parts(written) or (_NAMES_A_SECRET.search(label) and "${secret:" not in value))


def _secret_parts(value: str) -> list[str]:
    is_path = re.match(r"[/~.]|[A-Za-z]:[\\/]", value)
    named = (part for groups in _SECRET_PART.findall(value) for part in groups if part)
    return [*named, *([] if is_path else _RANDOM.findall(value))]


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
