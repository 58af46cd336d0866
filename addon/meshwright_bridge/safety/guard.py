"""Watches a script as it runs, and stops it before anything that needs the user's yes.

A guard rail, not a sandbox: docs/safety.md lists what it cannot see.
"""

import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from typing import Any, NoReturn

import addon_utils
import bpy

from ..api.errors import BridgeError
from ..api.permissions import Need, Permission
from ..blender_context import in_viewport, overriding
from ..link.call import Abort, Call, NeedsApproval
from . import audit_rules, operator_rules
from .file_rules import FileRules
from .instrument import SCRIPT_FILE
from .interrupt import Interrupted
from .lasting_code import LastingCode
from .transaction import Edit, NeedsRescue, NotJustReading

NO_EXIT = "A script may not exit: that would close Blender. Let it run to its end, or raise an error."

_FILE_PERMISSIONS = (Permission.READ, Permission.WRITE, Permission.DELETE)


class _Current(threading.local):
    guard: "Guard | None" = None


current = _Current()


class Guard:
    def __init__(self, call: Call, edit: Edit | None) -> None:
        self.call, self._edit = call, edit
        self.verdict: Abort | BridgeError | None = None
        self.operators_running = 0
        self._files = FileRules(call.workspace, call.terms.users_file)
        self._contexts = ExitStack()

    @property
    def edit(self) -> Edit:
        return self._edit or self.end(NotJustReading())

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Raises the verdict at the end, even if the script or an operator caught it on the way."""
        _install_hooks()
        lasting = LastingCode()
        with (
            overriding(sys, dont_write_bytecode=True),
            overriding(tempfile, tempdir=bpy.app.tempdir),
            overriding(os, _exit=_refuse_exit, abort=_refuse_exit),
            _watched_functions(),
            self._contexts,
        ):
            current.guard = self
            try:
                yield
            except BaseException as failure:
                current.guard = None
                lasting.put_back()
                raise self.verdict or failure from None
            current.guard = None
        try:
            self.recheck()
            for place in lasting.additions():
                self.require(Permission.PERSIST, place)
        except Abort:
            lasting.put_back()
            raise self.verdict or Interrupted from None

    def require(self, permission: Permission, target: str) -> None:
        self.recheck()
        guard, current.guard = current.guard, None  # Judging reads files too.
        try:
            need = self._files.need(permission, target) if permission in _FILE_PERMISSIONS else Need(permission, target)
        finally:
            current.guard = guard
        if need and not self.call.may(need):
            self.end(NeedsApproval(need))

    def recheck(self) -> None:
        if self.verdict:
            raise Abort
        if self.call.stop.reason:
            raise Interrupted

    def end(self, verdict: Abort | BridgeError) -> NoReturn:
        self.verdict = self.verdict or verdict
        raise Abort

    def run_operator(self, name: str, operator: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        self.recheck()
        edit = self.edit
        if name in operator_rules.REFUSED:
            self.end(BridgeError(f"bpy.ops.{name}() was refused. {operator_rules.REFUSED[name]}"))
        if name in operator_rules.IGNORED:
            return {"FINISHED"}
        operator_rules.anchor_paths(name, keywords)
        for permission, target in operator_rules.wishes(name, keywords):
            self.require(permission, target)
        if name in operator_rules.LOADS_A_FILE:
            return self._load(operator, keywords)
        if name in operator_rules.SAVES_THE_FILE and keywords.get("filepath") and not keywords.get("copy"):
            self._need_rescue()  # Undo does not give a file its old name back.
        if operator_rules.touches_pixels(name):
            edit.pixels.keep()
        if step := operator_rules.own_step_name(name, operator, keywords):
            edit.foreign_steps.append(step)
        self.operators_running += 1
        try:
            # A positional True asks for an undo step of the operator's own.
            return operator(*(argument for argument in arguments if isinstance(argument, str)), **keywords)
        finally:
            self.operators_running -= 1

    def _need_rescue(self) -> None:
        if self.edit.rescue is None:
            self.end(NeedsRescue())

    def _load(self, operator: Any, keywords: dict[str, Any]) -> Any:
        self._need_rescue()
        current.guard = None  # Blender reads its own files, and runs other add-ons' handlers.
        try:
            return operator(**keywords)
        finally:
            self._contexts.enter_context(in_viewport())
            current.guard = self


class _WatchedOperator:
    """Asks for the guard on each call, because a script may keep it for a later one."""

    def __init__(self, name: str, operator: Any) -> None:
        self._name, self._operator = name, operator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._operator, name)

    def __repr__(self) -> str:
        return repr(self._operator)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._operator.__doc__

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if guard := current.guard:
            with guard.call.hush.held():
                return guard.run_operator(self._name, self._operator, arguments, keywords)
        return self._operator(*arguments, **keywords)


@cache
def _install_hooks() -> None:
    """Once: an audit hook cannot be removed."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in audit_rules.RULES and (guard := current.guard):
            for permission, target in audit_rules.RULES[event](*arguments):
                if not (permission is Permission.PERSIST and guard.operators_running):  # An exporter's threads.
                    guard.require(permission, target)

    sys.addaudithook(audit)


@contextmanager
def _watched_functions() -> Iterator[None]:
    find_operator = bpy.ops._bpy_ops_submodule__getattr__
    with ExitStack() as stack:
        stack.enter_context(
            overriding(
                bpy.ops,
                _bpy_ops_submodule__getattr__=lambda family, name: _WatchedOperator(
                    f"{family}.{name}", find_operator(family, name)
                ),
            )
        )
        for module, name, permission in (
            (bpy.app.timers, "register", Permission.PERSIST),
            (bpy.msgbus, "subscribe_rna", Permission.PERSIST),
            (threading.Thread, "start", Permission.PERSIST),  # Python 3.11 has no audit event for it.
            (bpy.utils, "register_class", Permission.PERSIST),
            (addon_utils, "enable", Permission.PREFERENCES),
            (addon_utils, "disable", Permission.PREFERENCES),
        ):
            asking = asks_first(getattr(module, name), permission, f"{module.__name__}.{name}")
            stack.enter_context(overriding(module, **{name: asking}))
        yield


def asks_first(function: Callable[..., Any], permission: Permission, target: str) -> Callable[..., Any]:
    """Only when the script itself calls it. Blender's own exporters and add-ons know what they are doing."""

    @wraps(function)
    def asking(*arguments: Any, **keywords: Any) -> Any:
        if (guard := current.guard) and sys._getframe(1).f_code.co_filename.startswith(SCRIPT_FILE):
            guard.require(permission, target)
        return function(*arguments, **keywords)

    return asking


def _refuse_exit(*_: object) -> NoReturn:
    raise SystemExit
