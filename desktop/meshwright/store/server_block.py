"""Reading an `mcpServers` block, as people copy it from a web page or from another client's settings."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from meshwright.core.errors import UserError
from meshwright.core.text import tr
from meshwright.store.settings import ServerEntry
from meshwright_bridge.api import Json

MAX_CHARACTERS = 100_000

_LISTS = ("mcpServers", "mcp_servers", "servers", "context_servers", "mcp")
_ADDRESSES = ("url", "serverUrl", "httpUrl")
_FENCE = re.compile(r"^[^\S\n]*```\w*[^\S\n]*\n(.*?)```", re.DOTALL | re.MULTILINE)
_COMMENT = r"(?://|#|\.\.\.|…)[^\n]*|/\*.*?(?:\*/|$)"
_PIECE = re.compile(rf"""{_COMMENT}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[“”„][^“”"\n]*[“”"]""", re.DOTALL)
_LONE_BACKSLASH = re.compile(r"""\\(?![/"']|u[0-9a-fA-F]{4})""")
_WINDOWS_PATH = re.compile(r"""(?:(?:^.|=)[A-Za-z]:|^.[.~]{1,2}|%)\\|\\[^nrtbf]|\\[bf][a-z]{2}|\\\w+\.\w{1,4}.$""")


def read_servers(text: str) -> dict[str, ServerEntry]:
    if len(text) > MAX_CHARACTERS:
        raise UserError(tr("Paste at most {limit:,} characters: only the servers.").format(limit=MAX_CHARACTERS))
    found = _parse(text)
    while isinstance(found, dict) and (key := next((key for key in _LISTS if _holds_servers(found.get(key))), None)):
        found = found[key]
    if _is_server(found):
        found = [found]
    if isinstance(found, list):
        named = [(str(each.get("name") or "") if isinstance(each, dict) else "", each) for each in found]
    else:
        named = (
            [pair for pair in found.items() if not pair[0].startswith(("_", "$", "//"))]
            if isinstance(found, dict)
            else []
        )
    if not any(isinstance(each, dict) for _, each in named):
        raise UserError(tr("No server is in that text. Each has a name, and a “command” or a “url”."))
    if len({name.strip() for name, _ in named}) < len(named):
        raise UserError(tr("Two of those servers have the same name."))
    return {name.strip(): checked(name, _entry(name, fields)) for name, fields in named}


def checked(name: str, entry: ServerEntry) -> ServerEntry:
    texts = (entry.command, entry.url, entry.cwd, *entry.args, *entry.env.values(), *entry.headers.values())
    if not name.strip():
        raise UserError(tr("The server needs a name."))
    if bool(entry.command) == bool(entry.url):
        raise _fault(name, tr("It needs either a “command” or a “url”."))
    if entry.url and "${" not in entry.url and not _is_web_address(entry.url):
        raise _fault(name, tr("Its address must start with https:// or http://."))
    if asked := next((match for text in texts if (match := re.search(r"\$\{(?:input:|workspace)[^}]*\}", text))), None):
        raise _fault(name, tr("Put the real value in place of {slot}.").format(slot=asked[0]))
    return entry


def _parse(text: str) -> object:
    import json5

    text = next((fenced for fenced in _FENCE.findall(text) if "{" in fenced), text)
    text = _PIECE.sub(_mended, text.replace("\r\n", "\n").replace("\r", "\n").replace("\u200b", ""))
    bare = text.strip("\ufeff \t\n\u00a0")
    text = text.rstrip().rstrip(",;") if bare.startswith(("{", "[")) else f"{{{text}\n}}"  # Only the inside was copied.
    try:
        return json5.loads(text, allow_duplicate_keys=False, parse_float=str, parse_int=lambda digits, *_, **__: digits)
    except ValueError as error:
        cause = str(error).replace("<string>:", tr("line") + " ")
        raise UserError(tr("That text cannot be read as JSON: {cause}.").format(cause=cause)) from None
    except RecursionError:
        raise UserError(tr("That text is nested too deeply.")) from None


def _mended(match: re.Match[str]) -> str:
    """Comments go, curly quotes become straight, and a Windows path keeps its single backslashes."""
    piece = match[0]
    if piece.startswith(("/", "#", ".", "…")):
        return "\n" * piece.count("\n")
    piece = f'"{piece[1:-1]}"' if piece[0] in "“”„" else piece
    singles = piece.replace("\\\\", "")
    if _LONE_BACKSLASH.search(singles) and _WINDOWS_PATH.search(
        re.sub(r"""\\(?:[/"']|u[0-9a-fA-F]{4})""", "", singles)
    ):
        return re.sub(r"""\\(?!["'])""", r"\\\\", piece)
    return piece


def _holds_servers(value: object) -> bool:
    return isinstance(value, dict | list) and not _is_server(value)


def _is_server(value: object) -> bool:
    return isinstance(value, dict) and any(isinstance(value.get(key), str | list) for key in ("command", *_ADDRESSES))


def _entry(name: str, fields: object) -> ServerEntry:
    if not isinstance(fields, dict):
        raise _fault(name, tr("It needs either a “command” or a “url”."))
    if isinstance(inner := fields.get("command"), dict):  # As Zed has it.
        return _entry(name, fields | inner | {"command": _text(name, "path", inner.get("path"))})
    command = _texts(name, fields, "command") or [""]
    url = next((_text(name, key, fields[key]).strip() for key in _ADDRESSES if fields.get(key)), "")
    kind = str(fields.get("type") or fields.get("transport") or fields.get("transportType") or "").lower()
    if isinstance(fields.get("args"), str) and " " in fields["args"].strip():
        raise _fault(name, tr("Its “args” must be a list, with each argument in quotes of its own."))
    return ServerEntry(
        command=command[0].strip(),
        args=[*command[1:], *_texts(name, fields, "args")],
        env=_table(name, fields, "environment") | _table(name, fields, "env"),
        cwd=_text(name, "cwd", fields.get("cwd") or ""),
        url=url,
        headers=_table(name, fields, "headers"),
        sse=kind == "sse" or (not kind and is_event_address(url)),
        enabled=_switch(name, fields, "enabled", default=True) and not _switch(name, fields, "disabled", default=False),
        tools_prefix=_text(name, "toolsPrefix", fields.get("toolsPrefix") or ""),
    )


def is_event_address(url: str) -> bool:
    return url.partition("?")[0].rstrip("/").endswith("/sse")


def _text(name: str, key: str, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str) or "\0" in value:
        raise _fault(name, tr("Its “{field}” must hold text.").format(field=key))
    return value


def _texts(name: str, fields: Json, key: str) -> list[str]:
    value = fields.get(key) or []
    return [_text(name, key, each) for each in (value if isinstance(value, list) else [value])]


def _table(name: str, fields: Json, key: str) -> dict[str, str]:
    if not isinstance(table := fields.get(key) or {}, dict):
        raise _fault(name, tr("Its “{field}” must hold names with their values, in braces.").format(field=key))
    return {each: _text(name, each, value) for each, value in table.items() if value is not None}


def _switch(name: str, fields: Json, key: str, *, default: bool) -> bool:
    said = str(default if fields.get(key) is None else fields[key]).lower()
    if said not in ("true", "false", "1", "0"):
        raise _fault(name, tr("Its “{field}” must be true or false.").format(field=key))
    return said in ("true", "1")


def _is_web_address(url: str) -> bool:
    with suppress(ValueError):
        return (address := urlsplit(url)).scheme in ("http", "https") and bool(address.hostname)
    return False


def _fault(name: str, what: str) -> UserError:
    return UserError(tr("The server “{name}” cannot be added. {cause}").format(name=name[:80], cause=what))
