"""Rewrites a script so that we hear of what no hook reports: assignments, and some bpy methods."""

import ast
from types import CodeType
from typing import Any

SCRIPT_FILE = "<script"
WRITE_HOOK, MEMBER_HOOK, HANDLER_HOOK = "__meshwright_write__", "__meshwright_member__", "__meshwright_handler__"

READS_FILES = {"load", "new_image", "new_movie", "new_sound"}
WRITES_FILES = {"save", "save_render", "unpack", "write"}
MUTATES = {
    *("add", "append", "asset_clear", "asset_mark", "batch_remove", "clear", "foreach_set", "from_pydata"),
    *("from_string", "insert", "keyframe_delete", "keyframe_insert", "link", "move", "new", "new_socket"),
    *("orphans_purge", "pack", "pop", "reload", "remove", "scale", "transform", "unlink", "user_clear", "write"),
}
WATCHED = READS_FILES | WRITES_FILES | MUTATES | {"draw_handler_add", "evaluated_depsgraph_get"}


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
