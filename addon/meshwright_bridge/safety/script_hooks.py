"""The built-ins that scripts run with: Python's own, plus the hooks that `instrument` calls."""

import builtins
import re
import sys
from collections.abc import Callable
from typing import Any

import bpy
from bmesh.types import BMesh

from ..api.permissions import Permission
from ..blender_context import MATHS_TYPES
from . import instrument
from .file_rules import anchored
from .guard import Guard, asks_first, current

_PLAIN = {list, dict, set, str, tuple, type(sys)}
_BLENDER = (bpy.types.bpy_struct, bpy.types.bpy_prop)
_PREFERENCE_TYPES = ("Addon", "KeyConfig", "KeyMap", "PathCompare", "Preferences", "ScriptDirector", "Theme", "User")
_IN_PLACE = {"identity", "invert", "negate", "normalize", "rotate", "rotate_axis", "transpose", "zero"}
_ONLY_READS = re.compile(
    r"(as|calc|closest|evaluate|find|is|path|to|type)_\w+|\w+_get|copy|count|evaluate|find|frame_set|frame_path|get"
    r"|index|items|keys|ray_cast|range|values|convert_space|camera_fit_coords|temp_override|update|user_map|view_frame"
)
_FILE_READERS = ("BlendData", "Strips")


def script_builtins() -> dict[str, Any]:
    return vars(builtins) | {
        instrument.WRITE_HOOK: _about_to_write,
        instrument.MEMBER_HOOK: _member,
        instrument.HANDLER_HOOK: _entered_handler,
        "setattr": lambda owner, name, value: setattr(_about_to_write(owner, name), name, value),
        "getattr": _getattr,
        "exec": _watched(exec),
        "eval": _watched(eval),
        "exit": sys.exit,
        "quit": sys.exit,
    }


def _about_to_write(owner: Any, name: str) -> Any:
    if type(owner) in _PLAIN or not (guard := current.guard):
        return owner
    target = owner
    while isinstance(target, MATHS_TYPES):
        target = target.owner
    if isinstance(target, _BLENDER):
        _note_write(guard, target, name)
    elif type(target).__name__.startswith("IDProperty"):
        guard.edit.note_write(None)
    elif isinstance(target, type) and issubclass(target, bpy.types.bpy_struct) and hasattr(target, "bl_rna"):
        guard.require(Permission.PERSIST, f"bpy.types.{target.__name__}.{name}")
    return owner


def _note_write(guard: Guard, target: Any, name: str) -> None:
    if (data := target.id_data) is not None:
        if name == "use_module":
            guard.require(Permission.PERSIST, "a text that runs whenever the file is opened")
        guard.edit.note_write(data)
        return
    kind = _type_name(target)
    if kind in ("BlendData", "BlendDataImages"):
        guard.edit.pixels.keep()
    elif kind.startswith(_PREFERENCE_TYPES) or isinstance(target, bpy.types.AddonPreferences):
        guard.require(Permission.PREFERENCES, f"{kind}.{name}".rstrip("."))


def _member(owner: Any, name: str) -> Any:
    member = getattr(owner, name)
    if type(owner) in _PLAIN or not callable(member):
        return member
    if isinstance(owner, MATHS_TYPES):
        return getattr(_about_to_write(owner, name), name) if name in _IN_PLACE else member
    if isinstance(owner, type):
        lasts = name in ("append", "prepend", "draw_handler_add") and hasattr(owner, "bl_rna")
        return asks_first(member, Permission.PERSIST, f"{owner.__name__}.{name}") if lasts else member
    if not isinstance(owner, (*_BLENDER, BMesh)) and not type(owner).__name__.startswith("IDProperty"):
        return member

    def watched(*arguments: Any, **keywords: Any) -> Any:
        given = list(arguments)
        if guard := current.guard:
            if name == "evaluated_depsgraph_get":
                with guard.call.hush.held():
                    return member()
            _note_call(guard, owner, name, given, keywords)
        return member(*given, **keywords)

    return watched


def _note_call(guard: Guard, owner: Any, name: str, arguments: list[Any], keywords: dict[str, Any]) -> None:
    if isinstance(owner, BMesh):
        if name == "to_mesh":
            guard.edit.note_write(next(iter([*arguments, *keywords.values()]), None))
    elif name == "select_set" or (name == "copy" and isinstance(owner, bpy.types.ID)):
        guard.edit.note_write(None)  # The owner itself stays as it is.
    elif not _ONLY_READS.fullmatch(name) or (name == "update" and not isinstance(owner, _BLENDER)):
        if isinstance(owner, _BLENDER):
            _settle_path(guard, owner, name, arguments, keywords)
        if name not in ("save", "save_render"):
            _about_to_write(owner, name)


def _settle_path(guard: Guard, owner: Any, name: str, arguments: list[Any], keywords: dict[str, Any]) -> None:
    """Anchors the path of a method that reads or writes a file, and asks for it if need be."""
    if name in instrument.READS_FILES and _type_name(owner).startswith(_FILE_READERS):
        permission, position = Permission.READ, 0 if name == "load" else 1
    elif name in instrument.WRITES_FILES and not isinstance(owner, bpy.types.Text):
        permission, position = Permission.WRITE, 0
    else:
        return
    if name == "unpack":
        path = "" if "REMOVE" in (*arguments, keywords.get("method")) else "//"
    elif len(arguments) > position:
        path = arguments[position] = anchored(arguments[position])
    elif keywords.get("filepath"):
        path = keywords["filepath"] = anchored(keywords["filepath"])
    elif path := getattr(owner, "filepath_raw", ""):
        path = owner.filepath_raw = anchored(path)
    if path:
        guard.require(permission, bpy.path.abspath(path))


def _type_name(target: Any) -> str:
    if isinstance(target, bpy.types.bpy_prop) and not hasattr(target, "bl_rna"):
        target = target.data  # An array, or a collection with no type of its own, goes by what holds it.
    return "" if target is None else str(target.bl_rna.identifier)


def _getattr(owner: Any, name: str, *default: Any) -> Any:
    if name in instrument.WATCHED and hasattr(owner, name):
        return _member(owner, name)
    return getattr(owner, name, *default)


def _entered_handler() -> None:
    if guard := current.guard:
        guard.recheck()


def _watched(run: Callable[..., Any]) -> Callable[..., Any]:
    """Code that a script builds as text is watched like the rest."""

    def run_watched(source: Any, globals: Any = None, locals: Any = None) -> Any:
        caller = sys._getframe(1)
        if globals is None:
            globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
        globals["__builtins__"] = caller.f_builtins
        if isinstance(source, str | bytes):
            text = source.strip() if run is eval else source
            source = instrument.compile_watched(text, f"{instrument.SCRIPT_FILE} text>", run.__name__)
        return run(source, globals, locals)

    return run_watched
