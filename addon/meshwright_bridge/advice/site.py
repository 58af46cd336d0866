"""The expression that failed, and the live things that it names."""

import ast
from collections.abc import Mapping
from itertools import islice
from types import ModuleType, SimpleNamespace, TracebackType
from typing import Any

import bpy

_PLAIN_DATA = (dict, list, tuple)
_LOOKED_INTO = (bpy.types.bpy_struct, bpy.types.bpy_prop_collection, ModuleType, SimpleNamespace)


class Site:
    def __init__(self, place: TracebackType, source: str) -> None:
        frame = place.tb_frame
        span = next(islice(frame.f_code.co_positions(), place.tb_lasti // 2, None))
        nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.expr)]
        # For a chain that is split over lines, Python moves the start of the span.
        ending_there = [node for node in nodes if (node.end_lineno, node.end_col_offset) == (span[1], span[3])]
        exact = [node for node in ending_there if (node.lineno, node.col_offset) == (span[0], span[2])]
        self.node = next(iter(exact or ending_there), None)
        self._names: Mapping[str, Any] = {**frame.f_globals, **frame.f_locals}

    def value(self, node: ast.expr | None) -> Any:
        """None unless it is only a look-up, which is safe to do a second time."""
        match node:
            case ast.Constant(value=constant):
                return constant
            case ast.Name(id=name):
                return self._names.get(name)
            case ast.Attribute(value=owner, attr=name) if isinstance(found := self.value(owner), _LOOKED_INTO):
                return getattr(found, name, None)
            case (
                ast.Subscript(value=owner, slice=key)
                | ast.Call(func=ast.Attribute(value=owner, attr="get"), args=[key])
            ):
                found, wanted = self.value(owner), self.value(key)
                if isinstance(found, (*_PLAIN_DATA, bpy.types.bpy_prop_collection)) and isinstance(wanted, str | int):
                    try:
                        return found[wanted]  # type: ignore[index]
                    except (LookupError, TypeError):
                        return None
        return None
