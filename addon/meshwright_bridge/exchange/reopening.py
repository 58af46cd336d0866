"""Opening a file that was just written, to measure what it really holds."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy

from ..api.errors import BridgeError
from ..api.presets import Preset
from . import clips, facts, glb, readers
from .facts import Facts


@dataclass
class Terms:
    """What makes the file's size comparable with the scene's."""

    fps: tuple[int, float]
    moment: tuple[str, int] | None = None
    """A clip and a frame, so that a wrong animation shows as a wrong size."""
    extras: set[str] = field(default_factory=set)
    """The plain names of added levels and colliders, which may bulge."""


def measure(path: Path, preset: Preset, terms: Terms) -> Facts:
    found = preset.format == "glb" and not terms.extras and glb.measure_if_still(path)
    found = found or _through_blender(path, preset, terms)
    if not found.triangles:
        raise BridgeError("The file came out empty, so nothing was exported.")
    return found


def _through_blender(path: Path, preset: Preset, terms: Terms) -> Facts:
    readers.read_alone(path, terms.fps)
    scene, names = bpy.context.scene, set(bpy.data.actions.keys())
    names |= {name.partition("|")[2] for name in names}  # The older FBX importer puts the owner first.
    if terms.moment:
        name, frame = terms.moment
        if preset.clips == "first":  # The format keeps no name for it.
            names = {name} if names or bpy.data.cache_files else set()
        else:
            clips.activate(name)
        scene.frame_set(frame)
    if preset.format == "stl":
        scene.unit_settings.scale_length = preset.metres_per_unit
    found = replace(facts.measure(set(scene.objects)), actions=names, colours=facts.colours())
    if terms.extras:
        found.size_m = facts.measure(
            {each for each in scene.objects if facts.plain_name(each.name) not in terms.extras}
        ).size_m
    if preset.format == "stl":  # The importer drops one of two faces that lie on each other.
        found.triangles = (path.stat().st_size - readers.STL_HEADER) // readers.STL_TRIANGLE
    return found
