"""Writing the whole scene to a checkpoint, and bringing it back under the file's own path."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import bpy
import numpy as np

from .. import bulk
from ..api import checkpoints
from ..api.checkpoints import ARRAYS, MANIFEST, SCENE, Manifest, UnusedData
from ..api.errors import BridgeError
from ..api.files import write_atomically
from ..blender_context import data_collections, in_viewport, overriding, overriding_preferences
from . import pixels, poses
from .blend_header import set_recovery_path


def save(folder: Path, document: str) -> None:
    partial = folder.with_suffix(".partial")
    try:
        partial.mkdir(parents=True, mode=0o700)
        unused = list(_unused_data())
        with ExitStack() as stack:
            for _, data in unused:
                stack.enter_context(overriding(data, use_fake_user=True))  # Or saving would drop it.
            save_copy(partial / SCENE)
        images, posed = pixels.unsaved_images(), poses.read()
        if images or posed:
            np.savez(partial / ARRAYS, *map(pixels.read, images), *posed.values())
        manifest = Manifest(
            format=checkpoints.FORMAT,
            file=bpy.data.filepath,
            document=document,
            scene_bytes=(partial / SCENE).stat().st_size,
            unused=tuple(UnusedData(collection, data.name) for collection, data in unused),
            images=tuple(image.name for image in images),
            posed=tuple(posed),
            scene=bpy.context.scene.name,
            view_layer=bpy.context.view_layer.name,
            autopack=bpy.data.use_autopack,
        )
        write_atomically(partial / MANIFEST, json.dumps(asdict(manifest)).encode(), durable=False)
        partial.rename(folder)
    except (OSError, RuntimeError) as error:
        raise BridgeError(
            f"A copy of the scene could not be written to {folder.parent}: {str(error).strip()}"
        ) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def restore(folder: Path, present_document: str = "", *, as_a_copy: bool = False) -> Manifest:
    """If the checkpoint is of the scene that is open, it takes the name that the scene has by now.

    A copy of any other file comes untitled, so that Ctrl+S cannot put it over a newer version.
    """
    manifest = checkpoints.read_manifest(folder)
    path = bpy.data.filepath if manifest.document == present_document else manifest.file
    if as_a_copy and path != bpy.data.filepath:
        path = ""
    try:
        arrays = _load_arrays(folder, len(manifest.images) + len(manifest.posed))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise checkpoints.set_aside(folder, error) from None
    with tempfile.TemporaryDirectory(dir=folder.parent, suffix=".partial") as scratch:
        copy = Path(shutil.copyfile(folder / SCENE, Path(scratch) / SCENE))
        if manifest.file and Path(manifest.file).parent != Path(path).parent:
            _load_in_other_folder(copy, manifest.file, path)
        else:
            _load_as(copy, path)
    for entry in manifest.unused:
        if data := getattr(bpy.data, entry.collection, {}).get((entry.name, None)):
            data.use_fake_user = False
    for name, values in zip(manifest.images, arrays, strict=False):
        if image := bpy.data.images.get(name):
            pixels.write(image, values)
    bpy.data.use_autopack = manifest.autopack
    for window in bpy.context.window_manager.windows[:1]:
        window.scene = bpy.data.scenes.get(manifest.scene, window.scene)
        window.view_layer = window.scene.view_layers.get(manifest.view_layer, window.view_layer)
    with in_viewport():
        poses.write(dict(zip(manifest.posed, arrays[len(manifest.images) :], strict=True)))
    return manifest


def _load_arrays(folder: Path, count: int) -> list[pixels.Pixels]:
    if not count:
        return []
    with np.load(folder / ARRAYS) as arrays:
        return [arrays[f"arr_{index}"] for index in range(count)]


def _load_in_other_folder(blend: Path, old_path: str, new_path: str) -> None:
    """After Save As, relative links must lead to the same files from the new folder."""
    _load_as(blend, old_path)
    with in_viewport():
        bpy.ops.file.make_paths_absolute()
    save_copy(blend)
    _load_as(blend, new_path)
    if new_path:
        with in_viewport():
            bpy.ops.file.make_paths_relative()


def open_file(path: Path) -> None:
    """Runs none of the file's own scripts."""
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise BridgeError(f"Blender {bpy.app.version_string} cannot open this file. {str(error).strip()}") from None


def save_copy(path: Path, *, to_keep: bool = False) -> None:
    """One to keep is compressed, and its relative links lead from its own folder."""
    with (
        overriding_preferences("filepaths", file_preview_type="NONE", save_version=0),
        overriding(bpy.data, use_autopack=False),  # One missing file would fail the save.
        in_viewport(),
    ):
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=to_keep, relative_remap=to_keep)


def _load_as(blend: Path, path: str) -> None:
    with overriding_preferences("filepaths", use_load_ui=False), in_viewport():
        if path:
            set_recovery_path(blend, path)
            bpy.ops.wm.recover_auto_save(filepath=str(blend))
        else:
            bpy.ops.wm.read_homefile(filepath=str(blend), load_ui=False)  # Leaves it untitled.


def _unused_data() -> Iterator[tuple[str, Any]]:
    for name in data_collections():
        collection = getattr(bpy.data, name)
        if name not in ("libraries", "shape_keys"):
            unused = bulk.at(collection, np.flatnonzero(bulk.read(collection, "users", np.int32) == 0))
            yield from ((name, data) for data in unused if not data.library)
