"""The Python API as a tree of named entries, from RNA and docstrings."""

import importlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from types import ModuleType
from typing import Any

import bpy

MODULES = ("aud", "bl_math", "blf", "bmesh", "bpy", "bpy_extras", "gpu", "gpu_extras", "idprop", "imbuf", "mathutils")
_SUBMODULES = {"bpy": ("app", "context", "data", "msgbus", "ops", "path", "props", "types", "utils")}
_MOST_CHOICES = 60


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    """With all its dots."""
    text: str
    inside: Callable[[], Iterator["Entry"]] | None = None
    base: str = ""
    """The full name of the class that it inherits from, or is one of."""

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    @cached_property
    def members(self) -> list["Entry"]:
        return list(self.inside()) if self.inside else []


def _top_level() -> Iterator[Entry]:
    for name in MODULES:
        with suppress(ImportError):
            yield _of_module(name, importlib.import_module(name))


def root() -> Entry:
    return _root_with(tuple(bpy.context.preferences.addons.keys()))


@lru_cache(maxsize=1)
def _root_with(_addons: tuple[str, ...]) -> Entry:
    """Read again when an add-on comes or goes, as its operators do."""
    return Entry("", "", _top_level)


def everything(entry: Entry) -> Iterator[Entry]:
    for member in entry.members:
        yield member
        yield from everything(member)


def _of_module(name: str, module: Any) -> Entry:
    match name:
        case "bpy.ops":
            return Entry(name, f"{name}\nOperators, by family.", _operator_families)
        case "bpy.context" | "bpy.data":
            kind = type(module).__name__
            inside = _in_context if name == "bpy.context" else None
            return Entry(name, f"{name}\nThe one {kind}.", inside, f"bpy.types.{kind}")
    return Entry(name, _joined(name, module.__doc__), partial(_in_module, name, module))


def _in_context() -> Iterator[Entry]:
    """Those that are not properties of its class, and vary with the editor."""
    for name in _public(set(dir(bpy.context)) - {*dir(bpy.types.Context), *bpy.types.Context.bl_rna.properties.keys()}):
        kind = "Object" if name.endswith("object") else ""
        text = (
            f"bpy.context.{name}: {'list of Object' if name.endswith('objects') else kind or 'varies with the context'}"
        )
        yield Entry(f"bpy.context.{name}", text, base=kind and f"bpy.types.{kind}")


def _in_module(prefix: str, module: Any) -> Iterator[Entry]:
    if prefix == "bpy.types":  # An add-on's settings, such as those of Cycles, are not listed there.
        groups = (each for each in bpy.types.PropertyGroup.__subclasses__() if "bl_rna" in vars(each))
        yield from (
            _of_class(f"{prefix}.{each.__name__}", each) for each in groups if not hasattr(module, each.__name__)
        )
    listed = getattr(module, "__all__", None) if prefix.endswith("_extras") else None
    for name in _SUBMODULES.get(prefix) or listed or _public(dir(module)):
        full = f"{prefix}.{name}"
        value = importlib.import_module(full) if listed else getattr(module, name, None)
        if prefix in _SUBMODULES or full in ("bpy.app.handlers", "bpy.app.timers", "bpy.app.translations"):
            yield _of_module(full, value)
        elif isinstance(value, ModuleType):
            if value.__name__ == full:
                yield _of_module(full, value)
        elif isinstance(value, type):
            if not _is_interface(name):
                yield _of_class(full, value)
        else:
            yield _of_python(full, value if callable(value) else getattr(type(module), name, None))


def _is_interface(name: str) -> bool:
    """Each panel, menu and operator is a class too, and no script wants those."""
    return any(f"_{mark}_" in name for mark in ("OT", "PT", "MT", "HT", "UL", "GT", "GGT", "FH", "AST"))


def _of_class(name: str, kind: type) -> Entry:
    if (rna := getattr(kind, "bl_rna", None)) is None:
        return Entry(name, _joined(f"class {name}", kind.__doc__), partial(_in_class, name, kind))
    base = rna.base.identifier if rna.base else "bpy_struct"
    text = _joined(f"class {name}({base})", rna.description or rna.name)
    return Entry(name, text, partial(_in_struct, name, kind), f"bpy.types.{base}")


def _in_class(prefix: str, kind: type) -> Iterator[Entry]:
    for name in _public(vars(kind)):
        if name != "bl_rna" and not name.endswith("put_template"):
            yield _of_python(f"{prefix}.{name}", getattr(kind, name, None))


def _in_struct(prefix: str, kind: Any) -> Iterator[Entry]:
    rna = kind.bl_rna
    inherited = {"rna_type", *(rna.base.properties.keys() + rna.base.functions.keys() if rna.base else ())}
    for name, each in rna.properties.items():
        if name not in inherited:
            yield Entry(f"{prefix}.{name}", f"{prefix}.{_property(each)}", base=_class_of(each))
    for name, each in rna.functions.items():
        if name not in inherited and not name.endswith("put_template"):
            yield _of_call(f"{prefix}.{name}", each.description, each.parameters)
    yield from _in_class(prefix, kind)


def _operator_families() -> Iterator[Entry]:
    for family in _public(dir(bpy.ops)):
        yield Entry(f"bpy.ops.{family}", f"bpy.ops.{family}", partial(_operators, family))


def _operators(family: str) -> Iterator[Entry]:
    operators = getattr(bpy.ops, family)
    for name in dir(operators):
        with suppress(KeyError, AttributeError):
            rna = getattr(operators, name).get_rna_type()
            wanted = [each for each in rna.properties if each.identifier != "rna_type" and not each.is_hidden]
            yield _of_call(f"bpy.ops.{family}.{name}", f"{rna.name}. {rna.description}", wanted)


def _of_call(name: str, description: str, parameters: Any) -> Entry:
    signature = ", ".join(each.identifier for each in parameters if not each.is_output)
    lines = [f"  {'returns ' * each.is_output}{_property(each)}" for each in parameters]
    return Entry(name, _joined(f"{name}({signature})", description, *lines))


def _of_python(name: str, value: Any) -> Entry:
    signature = ""
    if inspect.isfunction(value):
        signature = str(inspect.signature(value))
    has_own_doc = callable(value) or inspect.isdatadescriptor(value)
    return Entry(name, _joined(name + signature, value.__doc__ if has_own_doc else ""))


def _property(rna: Any) -> str:
    kind = rna.type.lower()
    facts = []
    if kind in ("pointer", "collection"):
        kind = rna.fixed_type.identifier if kind == "pointer" else f"collection of {rna.fixed_type.identifier}"
        facts += [f"methods in bpy.types.{rna.srna.identifier}"] if rna.srna else []
    elif kind == "enum":
        choices = rna.enum_items_static.keys()
        kind = f"{'set' if rna.is_enum_flag else 'one'} of {choices[:_MOST_CHOICES]}"
        facts += ["and others that vary"] if len(choices) < 2 else []
        facts += [f"and {len(choices) - _MOST_CHOICES} more"] if len(choices) > _MOST_CHOICES else []
    elif getattr(rna, "array_length", 0):
        kind += f"[{rna.array_length}]"
    else:
        facts.append(f"default {rna.default:.6g}" if kind == "float" else f"default {rna.default!r}")
    if rna.type in ("INT", "FLOAT") and (rna.hard_min > -1e9 or rna.hard_max < 1e9):
        facts.append(f"from {rna.hard_min:.6g}" + (f" to {rna.hard_max:.6g}" if rna.hard_max < 1e9 else ""))
    facts += ["read-only"] if rna.is_readonly else []
    return f"{rna.identifier}: {', '.join([kind, *facts])}. {rna.description or rna.name}".rstrip()


def _class_of(rna: Any) -> str:
    struct = rna.srna or (rna.fixed_type if rna.type == "POINTER" else None)
    return f"bpy.types.{struct.identifier}" if struct else ""


def _public(names: Any) -> list[str]:
    return sorted(name for name in names if not name.startswith("_"))


def _joined(head: str, doc: object, *lines: str) -> str:
    return "\n".join(filter(None, [head, inspect.cleandoc(doc) if isinstance(doc, str) else "", *lines]))
