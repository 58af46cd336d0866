"""Keeping each material's look in a format that holds no shader nodes."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ..api.presets import Preset
from ..bulk import read
from ..picture.colours import UNSET
from . import baking, probes, shaders, textures, uvs
from .canvas import Canvas
from .carriage import carries
from .facts import face_slots, plain_name
from .members import Member
from .report import Report, tell
from .scope import is_collider
from .shaders import ALPHA, COLOUR, EMISSION, GLASS, NORMAL

MAX_UNWRAPPED_FACES, MAX_UNWRAPPED_MESHES, MAX_PARTED = 200_000, 1000, 300

_SMALLEST_TEXTURE, _LARGEST_TEXTURE = 128, 4096
_EVEN = 1 / 255


def keep(members: list[Member], preset: Preset, report: Report, advanced: Callable[[float], None]) -> None:
    for material in {each for member in members if member.mesh for each in member.mesh.materials if each}:
        shaders.tidy(material)
    _part_what_differs(members, report)
    firsts = list({member.mesh: member for member in reversed(members) if member.mesh}.values())
    wearers, areas = _wearers(firsts)
    fleeting = (each.name for each in wearers if shaders.cannot_be_baked(shaders.all_nodes(each)))
    tell(report.lost, "These depend on the view, the light or an instancer, and may look different", fleeting)
    _make_names_distinct(list(wearers))
    missing, baked, largest = [], [], max(areas.values(), default=0) or 1
    for done, (material, wearing) in enumerate(wearers.items()):
        advanced(done / len(wearers))
        if preset.format != "glb":
            uvs.apply_mapping(material, [each.mesh for each in wearing])
        textures.drop_instancer_attributes(material)
        missing += textures.drop_missing(material)
        if preset.look == "vertices":
            _paint_corners(material, wearing)
        elif _Conversion(material, preset).run(wearing, areas[material] / largest, report):
            baked.append(material.name)
    tell(report.notes, "Baked to textures", baked)
    tell(report.lost, "These image files are missing", missing)
    if preset.look == "textures":
        _unwrap_the_rest(firsts, preset, report)


class _Conversion:
    """One material, on its way to a lone Principled shader with plain values and images."""

    def __init__(self, material: Any, preset: Preset) -> None:
        self._material, self._preset, self._shader = material, preset, shaders.principled(material)
        wanted = [COLOUR, ALPHA, EMISSION, GLASS] if preset.look == "picture" else shaders.CHANNELS
        self._sources = {channel: probes.sources(material, channel) for channel in wanted}
        self._uneven = [channel for channel in wanted if shaders.varies(self._sources[channel])]
        self._foreign = [
            channel
            for channel in wanted
            if not self._shader
            or not carries(preset, self._shader.inputs[channel])
            or (channel == EMISSION and self._shader.inputs["Emission Strength"].is_linked)
            or (channel == NORMAL and shaders.has_displacement(material))
        ]

    def run(self, wearing: list[Member], share_of_area: float, report: Report) -> bool:
        """True if it needed a new texture."""
        even = [channel for channel in self._foreign if channel not in (*self._uneven, NORMAL)]
        values = {channel: baking.anywhere(self._material, channel) for channel in even}
        unwrapped = False
        if to_bake := [channel for channel in self._foreign if channel in self._uneven]:
            if ALPHA in to_bake and COLOUR in self._uneven:  # They share an image.
                to_bake = list(dict.fromkeys([COLOUR, *to_bake]))
            nodes, canvas = set().union(*self._sources.values()), Canvas(wearing, self._material)
            side = _side(self._preset, share_of_area, nodes)
            if unwrapped := not canvas.can_keep_uvs(may_overlap=not shaders.depends_on_place(nodes)):
                canvas.unwrap(side)
                to_bake = self._uneven  # Images that lay on the old UVs must move too.
            values |= {channel: _evened(baking.over_uvs(canvas, self._material, channel, side)) for channel in to_bake}
            canvas.close()
        shader = self._shader or shaders.reset(self._material)
        textures.plug_in(self._material, shader, values, self._preset)
        self._unplug_the_rest(shader, report, unwrapped=unwrapped)
        if self._preset.format == "usdz" and not (alpha := shader.inputs[ALPHA]).is_linked and alpha.default_value < 1:
            textures.put_alpha_in_an_image(self._material, shader, self._preset)
        return any(each.ndim > 1 for each in values.values())

    def _unplug_the_rest(self, shader: Any, report: Report, *, unwrapped: bool) -> None:
        tree, is_gltf = self._material.node_tree, self._preset.format == "glb"
        others = [each for each in shader.inputs if each.is_linked and each.name not in shaders.CHANNELS]
        others = [each for each in others if unwrapped or not is_gltf or not carries(self._preset, each)]
        for socket in (*others, *tree.get_output_node("ALL").inputs[1:]):
            for link in socket.links:
                tree.links.remove(link)
        if unwrapped or not is_gltf:  # glTF's exporter reads occlusion from a loose node.
            shaders.prune(self._material)
        if self._preset.look == "textures":
            tell(report.lost, f"{self._material.name!r} has one value all over for", (each.name for each in others))
            if not is_gltf and (shader.inputs[GLASS].is_linked or shader.inputs[GLASS].default_value > 0.5):
                report.lost.append(f"The format has no glass, so {self._material.name!r} is only see-through.")
                shader.inputs[ALPHA].default_value = min(shader.inputs[ALPHA].default_value, 0.3)


def _part_what_differs(members: list[Member], report: Report) -> None:
    """Objects that share a mesh, but not its look, each need their own place on the texture."""
    sharing = defaultdict(list)
    for member in (each for each in members if each.mesh):
        sharing[member.mesh].append(member)
    alike = []
    for mesh, users in sharing.items():
        if users[1:] and any(shaders.differs_by_object(shaders.all_nodes(each)) for each in mesh.materials if each):
            if len(users) > MAX_PARTED or len(users) * len(mesh.polygons) > MAX_UNWRAPPED_FACES:
                alike.append(users[0].name)
            else:
                for member in users[1:]:
                    member.mesh = mesh.copy()
    tell(report.lost, "There are too many copies to bake each, so all look like", alike)


def _make_names_distinct(materials: list[Any]) -> None:
    """Some formats would make "Wood 1" and "Wood_1" one material."""
    seen: set[str] = set()
    for material in sorted(materials, key=lambda each: each.name):
        while plain_name(material.name) in seen:
            material.name = f"{material.name[:55]}-{len(seen)}"
        seen.add(plain_name(material.name))


def _wearers(members: list[Member]) -> tuple[dict[Any, list[Member]], dict[Any, float]]:
    """Those who wear each material, and the area that it covers."""
    wearers: dict[Any, list[Member]] = defaultdict(list)
    areas: dict[Any, float] = defaultdict(float)
    for member in members:
        mesh = member.mesh
        uvs.put_render_map_first(mesh)
        if not is_collider(member.name):
            _dress_the_bare(mesh)
        covered = np.bincount(face_slots(mesh), read(mesh.polygons, "area", np.float32) + 1e-30)
        for material, area in zip(mesh.materials, covered.tolist(), strict=False):
            if material and area:
                areas[material] += area * abs(member.world.determinant()) ** (2 / 3)
                if member not in wearers[material][-1:]:
                    wearers[material].append(member)
    return wearers, areas


def _dress_the_bare(mesh: Any) -> None:
    """With no material, glTF shows white metal, and an engine may ignore a scan's vertex colours."""
    if not mesh.materials:
        mesh.materials.append(None)
    for place in (at for at, material in enumerate(mesh.materials) if not material):
        name = "Plain vertex colours" if mesh.color_attributes else "Plain grey"
        if not (plain := bpy.data.materials.get(name)):
            plain = bpy.data.materials.new(name)
            plain.diffuse_color, plain.roughness = (*UNSET, 1), 0.5
            colour = shaders.reset(plain).inputs[COLOUR]
            if mesh.color_attributes:
                plain.node_tree.links.new(plain.node_tree.nodes.new("ShaderNodeVertexColor").outputs[0], colour)
        mesh.materials[place] = plain


def _side(preset: Preset, share_of_area: float, nodes: set[Any]) -> int:
    """Small parts get small textures, and an image is not made blurrier than it was."""
    by_area = 2 ** math.ceil(math.log2(max(preset.texture_size * math.sqrt(share_of_area), _SMALLEST_TEXTURE)))
    images = [max(node.image.size) for node in nodes if node.type == "TEX_IMAGE" and node.image]
    return int(min(max([by_area, *images]), _LARGEST_TEXTURE))


def _evened(values: Any) -> Any:
    """One value, if the texture came out the same all over."""
    is_even = all(np.ptp(values[..., part]) < _EVEN for part in range(3))
    return values[0, 0].copy() if is_even else values


def _paint_corners(material: Any, wearing: list[Member]) -> None:
    canvas = Canvas(wearing, material)
    colours = sum(baking.at_corners(canvas.item, material, channel) for channel in (COLOUR, EMISSION))
    for mesh, corners, share in canvas.handed_back(colours):
        layers = mesh.color_attributes
        layers.active_color = layer = layers.get("Look") or layers.new("Look", "FLOAT_COLOR", "CORNER")
        whole = read(layer.data, "color", np.float32, 4)
        whole[corners, :3] = share.clip(0, 1)
        layer.data.foreach_set("color", whole.ravel())
    canvas.close()


def _unwrap_the_rest(members: list[Member], preset: Preset, report: Report) -> None:
    bare = [member for member in members if not member.mesh.uv_layers and not is_collider(member.name)]
    if len(bare) > MAX_UNWRAPPED_MESHES or sum(len(each.mesh.polygons) for each in bare) > MAX_UNWRAPPED_FACES:
        tell(
            report.notes,
            "These have no UVs, and are too many or too dense to unwrap quickly",
            (each.name for each in bare),
        )
    elif bare:
        canvas = Canvas(bare)
        canvas.unwrap(preset.texture_size)
        canvas.close()
        tell(report.notes, "Unwrapped", (each.name for each in bare))
