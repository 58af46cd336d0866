"""Which files a script may touch without asking."""

import os
import sys
from functools import cache, cached_property
from pathlib import Path

import bpy

from ..api.files import home
from ..api.permissions import Need, Permission
from ..api.processes import PACKAGE

_ASSET_SUFFIXES = {
    *(".abc", ".bin", ".blend", ".exr", ".fbx", ".glb", ".gltf", ".hdr", ".jpeg", ".jpg", ".mtl", ".obj", ".otf"),
    *(".ply", ".png", ".stl", ".svg", ".tga", ".tif", ".tiff", ".ttf", ".usd", ".usda", ".usdc", ".usdz", ".webp"),
}
_DEVICES = {os.devnull, "/dev/urandom"}


def anchored(path: str | bytes | Path) -> str:
    """Makes a relative path lead to the workspace, which is the current folder only while a script runs.

    Blender opens many files later, and cannot write to a bare file name at all.
    """
    path = os.fsdecode(path)
    if path.startswith("//") and bpy.data.filepath:
        return path
    return os.path.join(Path.cwd(), path.removeprefix("//"))  # noqa: PTH118  (Keeps a closing slash.)


class FileRules:
    def __init__(self, workspace: Path, users_file: str = "") -> None:
        self._users_file = users_file
        self._folders, self._file = [workspace, Path(bpy.app.tempdir), home() / "scratch"], bpy.data.filepath

    def need(self, permission: Permission, target: str) -> Need | None:
        if target in _DEVICES:
            return None
        path = Path(target)
        # Deleting a link deletes the link, not what it leads to.
        is_link = permission is Permission.DELETE and path.is_symlink()
        path = path.parent.resolve() / path.name if is_link else path.resolve()
        free = self._may_read(path) if permission is Permission.READ else self._may_change(path, permission)
        return None if free else Need(permission, str(path))

    def _may_change(self, path: Path, permission: Permission) -> bool:
        for kept in filter(None, (self._own_file, Path(self._users_file).resolve() if self._users_file else None)):
            if path == kept or (permission is Permission.DELETE and kept.is_relative_to(path)):
                return False
        return _under(path, self._writable) and not (permission is Permission.DELETE and path in self._writable)

    def _may_read(self, path: Path) -> bool:
        if _under(path, self._writable) or _under(path, _program_folders()) or path == self._own_file:
            return True
        beside_scene = self._own_file is not None and path.is_relative_to(self._own_file.parent)
        return (beside_scene and path.suffix.lower() in _ASSET_SUFFIXES) or path in self._used_by_scene

    @cached_property
    def _writable(self) -> list[Path]:
        return [folder.resolve() for folder in self._folders]

    @cached_property
    def _own_file(self) -> Path | None:
        return Path(self._file).resolve() if self._file else None

    @cached_property
    def _used_by_scene(self) -> set[Path]:
        return {Path(path).resolve() for path in bpy.utils.blend_paths(absolute=True)}


def _under(path: Path, folders: list[Path]) -> bool:
    return any(map(path.is_relative_to, folders))


@cache
def _program_folders() -> list[Path]:
    """Python's and Blender's own files, and the user's asset libraries."""
    resources = [bpy.utils.resource_path(kind) for kind in ("LOCAL", "SYSTEM")]
    resources += [bpy.utils.user_resource(kind) for kind in ("DATAFILES", "EXTENSIONS", "SCRIPTS")]
    libraries = [library.path for library in bpy.context.preferences.filepaths.asset_libraries]
    fonts = ["/usr/share/fonts", "/System/Library/Fonts", "/Library/Fonts", "C:/Windows/Fonts"]
    named = [*sys.path, *resources, *bpy.utils.script_paths(), *libraries, *fonts, str(PACKAGE)]
    folders = [Path(folder).resolve() for folder in named if folder and Path(folder).is_absolute()]
    return [folder for folder in folders if not Path.home().is_relative_to(folder)]
