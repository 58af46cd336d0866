"""Rewrites a script so that we hear of what no hook reports: assignments, and some bpy methods."""

import ast
from types import CodeType
from typing import Any

SCRIPT_FILE = "<script"
WRITE_HOOK, MEMBER_HOOK, HANDLER_HOOK = "__meshwright_write__", "__meshwright_member__", "__meshwright_handler__"

READS_FILES = {"load", "new_image", "new_movie", "new_sound"}
WRITES_FILES = {"save", "save_render", "unpack", "write"}
_SETTERS = {"append", "clear", "foreach_set", "link", "new", "pack", "remove", "unlink"}
WATCHED = READS_FILES | WRITES_FILES | _SETTERS | {"draw_handler_add"}
"""Watched wherever they are named. Other methods are watched where they are called."""
_LIBRARIES = {"math", "np", "numpy", "random"}


def compile_watched(source: str | bytes, filename: str, mode: str = "exec") -> CodeType:
    tree = _Rewriter().visit(ast.parse(source, filename, mode))
    code: CodeType = compile(ast.fix_missing_locations(tree), filename, mode, dont_inherit=True)
    return code


class _Rewriter(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _hook(WRITE_HOOK, node.value, node.value, ast.Constant(node.attr))
        elif node.attr in WATCHED:
            return _hook(MEMBER_HOOK, node, node.value, ast.Constant(node.attr))
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node.func:
            case ast.Attribute(value=ast.Name(id=name)) if name in _LIBRARIES:
                pass
            case ast.Attribute(value=owner, attr=method) if not method.startswith("_"):
                node.func = _hook(MEMBER_HOOK, node.func, owner, ast.Constant(method))
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _hook(WRITE_HOOK, node.value, node.value, ast.Constant(""))
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.ExceptHandler:
        """A bare `except:` must not swallow a Stop or a refusal."""
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_hook(HANDLER_HOOK, node)), node))
        return node

    def _leave_alone(self, node: Any) -> Any:
        """A pattern may hold no call."""
        return node

    visit_MatchValue = visit_MatchClass = visit_MatchMapping = _leave_alone


def _hook(name: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), at)
