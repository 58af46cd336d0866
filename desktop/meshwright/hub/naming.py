"""What to call another server's tools, and which of them run code."""

import itertools
import re
from collections.abc import Container

from meshwright.core.tools import Tool

_LONGEST_NAME = 64  # Of the strictest model API.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_EVALUATES = {"eval", "evaluate", "exec", "execute", "repl", "shell", "bash", "powershell", "terminal"}
_CODE = {"code", "script", "python", "csharp", "javascript", "js", "lua", "command", "cmd", "expression", "snippet"}
_OF_CODE = {"source", "py", "user", "raw", "text", "string"}  # Unlike `country_code`.
_RUNS = {"run", "call", "invoke", "compile"}
_CALLABLE = {*_CODE, "method", "function", "tool"}  # One that calls any other may call one that runs code.


def unused_name(wanted: str, taken: Container[str]) -> str:
    """Of letters, digits and underscores alone."""
    plain = re.sub(r"[^A-Za-z0-9]+", "_", wanted).strip("_") or "server"
    endings = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
    return next(name for ending in endings if (name := plain[: _LONGEST_NAME - len(ending)] + ending) not in taken)


def runs_code(tool: Tool) -> bool:
    """No tool declares that, so it is read from the names of the tool and its parameters."""
    named, parameters = _words(tool.name), tool.schema.get("properties")
    takes = [_words(name) for name in parameters] if isinstance(parameters, dict) else []
    takes_code = any(words & _CODE - {"code"} or (words & {"code"} and words <= _CODE | _OF_CODE) for words in takes)
    is_language = any(word.endswith("script") for word in named) or "mel" in named
    runs = named & _RUNS and (is_language or named.union(*takes) & _CALLABLE)
    return bool(named & _EVALUATES or (named and named <= _CODE) or takes_code or runs)


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}
