"""What Python's audit events ask for. See "Audit events table" in Python's manual."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..api.permissions import Permission

Wish = tuple[Permission, str]
Rule = Callable[..., Iterator[Wish]]

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC


def _file(permission: Permission, path: Any, directory: int | None = None) -> Iterator[Wish]:
    # A descriptor was judged when it was opened, and so was the folder that a name is relative to.
    if not isinstance(path, int) and (directory in (None, -1) or Path(os.fsdecode(path)).is_absolute()):
        yield permission, os.fsdecode(path or ".")


def _first_argument(permission: Permission) -> Rule:
    return lambda path, *_: _file(permission, path)


def _opened(path: Any, _mode: Any, flags: int) -> Iterator[Wish]:
    return _file(Permission.WRITE if flags & _WRITING else Permission.READ, path)


def _made_folder(path: Any, _mode: int, directory: int) -> Iterator[Wish]:
    if not Path(os.fsdecode(path)).is_dir():  # As with `exist_ok`.
        yield from _file(Permission.WRITE, path, directory)


def _moved(source: Any, destination: Any, *_: Any) -> Iterator[Wish]:
    yield from _file(Permission.DELETE, source)
    yield from _file(Permission.WRITE, destination)


def _hard_linked(source: Any, destination: Any, *_: Any) -> Iterator[Wish]:
    yield from _file(Permission.WRITE, source)
    yield from _file(Permission.WRITE, destination)


def _command(arguments: Any) -> Iterator[Wish]:
    words = [arguments] if isinstance(arguments, str | bytes | os.PathLike) else arguments
    yield Permission.PROCESS, " ".join(map(os.fsdecode, words))


def _address(_socket: Any, address: Any) -> Iterator[Wish]:
    if address is not None:
        yield Permission.NETWORK, str(address[0] if isinstance(address, tuple) else address)


def _host(host: Any, *_: Any) -> Iterator[Wish]:
    yield Permission.NETWORK, str(host)


def _database(path: Any) -> Iterator[Wish]:
    if path not in ("", ":memory:"):
        yield from _file(Permission.WRITE, path)


def _always(permission: Permission, target: str) -> Rule:
    return lambda *_: iter([(permission, target)])


RULES: dict[str, Rule] = {
    "open": _opened,
    "os.mkdir": _made_folder,
    "os.rename": _moved,
    "os.link": _hard_linked,
    "os.symlink": lambda _source, link, *_: _file(Permission.WRITE, link),
    "sqlite3.connect": _database,
    "_winapi.CopyFile2": lambda _source, destination, *_: _file(Permission.WRITE, destination),
    "os.kill": lambda pid, *_: _command(f"signal process {pid}"),
    "os.killpg": lambda group, *_: _command(f"signal process group {group}"),
    "os.spawn": lambda _mode, _path, arguments, *_: _command(arguments),
    **dict.fromkeys(("os.listdir", "os.scandir"), _first_argument(Permission.READ)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.truncate", "os.utime"), _first_argument(Permission.WRITE)),
    **dict.fromkeys(
        ("os.remove", "os.rmdir", "shutil.rmtree"),
        lambda path, directory=None: _file(Permission.DELETE, path, directory),
    ),
    **dict.fromkeys(
        ("subprocess.Popen", "os.exec", "os.posix_spawn"), lambda _program, arguments, *_: _command(arguments)
    ),
    **dict.fromkeys(("os.system", "os.startfile", "webbrowser.open"), lambda command, *_: _command(command)),
    **dict.fromkeys(("os.fork", "os.forkpty"), _always(Permission.PROCESS, "a copy of Blender (fork)")),
    **dict.fromkeys(("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto"), _address),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyaddr", "socket.gethostbyname"), _host),
    **dict.fromkeys(
        ("_thread.start_new_thread", "_thread.start_joinable_thread"), _always(Permission.PERSIST, "a thread")
    ),
}
