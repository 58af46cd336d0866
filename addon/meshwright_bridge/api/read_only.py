"""Recognises scripts that plainly only read.

They run with no undo step around them, so asking about a file neither marks it modified nor costs the user their Redo.
Doubt means "no": a script that is not recognised is merely treated as an edit.
"""

import ast

_MODULES = {
    "bmesh",
    "bpy",
    "collections",
    "itertools",
    "json",
    "math",
    "mathutils",
    "pprint",
    "re",
    "statistics",
    "time",
}
_FUNCTIONS = frozenset(
    """abs all any bool dict dir divmod enumerate float format getattr hasattr int isinstance len list max min next
    print range repr reversed round set sorted str sum tuple type zip Color Counter Euler Matrix Quaternion Vector
    defaultdict degrees radians sqrt pprint""".split()  # noqa: SIM905
)
_METHODS = frozenset(
    """copy count cross degrees dot dumps endswith evaluated_depsgraph_get evaluated_get find format get hide_get index
    inverted items join keys lower most_common normalized path_resolve radians select_get sleep split sqrt startswith
    strip to_euler to_quaternion to_scale to_translation to_tuple upper values visible_get
    exists is_job_running isfile monotonic perf_counter time
    calc_area calc_length calc_loop_triangles calc_volume from_edit_mesh to_mesh to_mesh_clear Counter Vector""".split()  # noqa: SIM905
)
_CONTAINER_METHODS = {"add", "append", "extend", "setdefault", "sort", "update"}
_FRESH_VALUES = (ast.Constant, ast.Dict, ast.DictComp, ast.List, ast.ListComp, ast.Set, ast.SetComp)


def only_reads(code: str) -> bool:
    try:
        return _only_read(list(ast.walk(ast.parse(code))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True  # It will not run at all.


def function_only_reads(code: str, name: str) -> bool:
    script = ast.parse(code)
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(script)):
        return False  # Stepping a generator looks like reading, and it cannot start over.
    found = [node for node in script.body if isinstance(node, ast.FunctionDef) and node.name == name]
    return len(found) == 1 and not found[0].decorator_list and _only_read(list(ast.walk(found[0])))


def _only_read(nodes: list[ast.AST]) -> bool:
    own = _own_values(nodes)
    helpers = {node.name for node in nodes if isinstance(node, ast.FunctionDef) and not node.decorator_list}
    rebound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    functions = (_FUNCTIONS | helpers) - rebound
    return not any(_may_write(node, own, functions) for node in nodes)


def _own_values(nodes: list[ast.AST]) -> set[str]:
    """Names that only ever hold a number or container that the script made itself."""
    safe_targets: set[ast.AST] = set()
    own: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(node.value, _FRESH_VALUES):
            safe_targets.update(node.targets)
            own.update(target.id for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.AugAssign):
            safe_targets.add(node.target)
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in safe_targets:
            own.discard(node.id)
        elif isinstance(node, ast.arg):
            own.discard(node.arg)
    return own


def _may_write(node: ast.AST, own: set[str], functions: frozenset[str]) -> bool:
    match node:
        case ast.Import(names=names):
            return any(alias.name not in _MODULES for alias in names)
        case ast.ImportFrom(module=module):
            return module not in _MODULES or module == "bpy"
        case ast.Attribute(attr="ops" | "remove" | "new") | ast.With() | ast.ClassDef():
            return True
        case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store() | ast.Del()) | ast.AugAssign(ast.Name(id=name)):
            return name not in own
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            return True
        case ast.Call(func=ast.Name(id=name)):
            return name not in functions
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)) if name in own:
            return method not in _METHODS and method not in _CONTAINER_METHODS
        case ast.Call(func=ast.Attribute(attr=method)):
            return method not in _METHODS
    return isinstance(node, ast.Call)
