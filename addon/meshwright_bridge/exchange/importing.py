"""Reading a file where a damaged one can do no harm, and saving what it holds as one collection."""

from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ..api import Json
from ..blender_context import data_collections, evaluate, frame_rate, metres_per_unit
from ..ops.parcel import is_for_copying
from ..picture.bounds import bounds_of
from ..picture.survey import GEOMETRY
from ..safety import caches, user_mode
from . import blend, readers, untidy
from .report import Report, tell
from .stage import add_object

_METRES = {"mm": 0.001, "cm": 0.01, "m": 1, "in": 0.0254}
_USUAL_UNITS = {".stl": "mm", ".obj": "m", ".ply": "m"}


def work(order: Json, folder: Path) -> Json:
    path, report, fps = Path(order["path"]), Report(), (order["fps"], order["fps_base"])
    readers.read_alone(untidy.tidied(path, folder), fps)
    user_mode.leave()
    scene, suffix = bpy.context.scene, path.suffix.lower()
    for item in bpy.data.objects if not scene.objects else ():  # A library of assets has them in no scene.
        scene.collection.objects.link(item)
    evaluate()
    if not any(item.type != "MESH" or item.data.vertices for item in scene.objects):
        raise readers.unreadable(path, "It holds nothing that can be shown.")
    unit = _USUAL_UNITS.get(suffix) and (order["unit"] if order["unit"] != "auto" else _USUAL_UNITS[suffix])
    if unit:
        scene.unit_settings.scale_length = _METRES[unit]
        report.notes.append(f"The format records no unit, and was read in {unit}.")
    if bpy.data.actions and (scene.render.fps, scene.render.fps_base) != fps:
        rate = frame_rate(scene)
        report.notes.append(f"Its animation was made for {rate:.4g} frames a second, and the scene has another rate.")
    if suffix == ".blend":
        _cut_loose(scene, report)
    else:
        blend.pack(report)  # It may have been dragged out of an archive, or a folder that will not last.
    if suffix == ".obj":
        tell(report.lost, "Its materials are plain, since these files are missing", untidy.missing_material_files(path))
    shaped = [item for item in scene.objects if item.type in GEOMETRY and item.visible_get()]
    size = bounds_of(shaped, with_children=False).size_m if shaped else [0, 0, 0]
    _rescale(scene, metres_per_unit() / order["metres_per_unit"], path.stem, in_the_meshes=bool(unit))
    parcel = _as_collection(scene, path.stem)
    bpy.data.libraries.write(
        str(folder / order["parcel"]), {parcel, *(each for each in bpy.data.actions if each.users)}
    )
    by_copying = suffix != ".blend" and is_for_copying(parcel)  # A copy would lose some of a .blend's settings.
    return {
        "collection": parcel.name,
        "by_copying": by_copying,
        "size_m": size,
        "notes": report.notes,
        "lost": report.lost,
    }


def _cut_loose(scene: Any, report: Report) -> None:
    """From its own project, and from code that the user's Blender would trust as it trusts the open file."""
    bpy.ops.file.make_paths_absolute()
    blend.make_local()
    tell(report.lost, "Fluids that were not baked must be played again", caches.start_afresh())
    tell(
        report.lost, "Only its current scene came in, and not", (each.name for each in bpy.data.scenes if each != scene)
    )
    if scene.rigidbody_world:
        report.lost.append("Its rigid body world did not come in.")
    scripted = [text.name for text in bpy.data.texts if text.use_module]
    for text in bpy.data.texts:
        text.use_module = False
    owners = [each for kind in data_collections() for each in getattr(bpy.data, kind)]
    for owner in (*owners, *(each.node_tree for each in owners if getattr(each, "node_tree", None))):
        drivers = data.drivers if (data := getattr(owner, "animation_data", None)) else []
        for curve in [
            each for each in drivers if each.driver.type == "SCRIPTED" and not each.driver.is_simple_expression
        ]:
            scripted.append(owner.name)
            drivers.remove(curve)
    tell(report.lost, "Python that would run by itself was switched off in", scripted)


def _rescale(scene: Any, factor: float, name: str, *, in_the_meshes: bool) -> None:
    """To the units of the user's scene."""
    if abs(factor - 1) < 1e-6:
        return
    if in_the_meshes:
        for item in scene.objects:
            item.data.transform(Matrix.Scale(factor, 4))
        return
    tops = [item for item in scene.objects if item.parent is None]
    root = add_object(name)
    root.scale = (factor,) * 3
    for item in tops:
        item.parent = root
    evaluate()


def _as_collection(scene: Any, name: str) -> Any:
    parcel, layers = bpy.data.collections.new(name), list(bpy.context.view_layer.layer_collection.children)
    for item in [item for item in bpy.context.view_layer.objects if item.hide_get()]:
        item.hide_viewport = True  # What the view layer hides would come back in view.
    for layer in layers:
        layer.collection.hide_viewport |= layer.exclude or layer.hide_viewport
        layer.collection.hide_render |= layer.exclude
        layers += layer.children
    for item in scene.collection.objects:
        parcel.objects.link(item)
    for child in scene.collection.children:
        parcel.children.link(child)
    return parcel
