"""Making a material, and feeding its shader with values and images."""

from typing import Any

import bpy
import numpy as np

from ...api import Json
from ...api.errors import BridgeError
from ...api.toolkit.materials import MaterialCreate, MaterialSet, MaterialTexture
from ...exchange import shaders
from ...exchange.shaders import ALPHA, COLOUR, EMISSION, GLASS, NORMAL
from ...safety import pixels
from ..common.lookup import named, objects_named, to_change
from ..common.making import new_material
from ..common.values import in_metres, in_units, readable
from ..nodes.editing import tree_to_change
from ..nodes.graph import feed, in_use, input_of, socket_named
from ..nodes.layout import keeping_tidy
from ..nodes.sketch import Flow, Sketch
from .presets import IS_SHADE, RECIPES, SECOND, dress
from .slots import WEARERS, wear_all_over
from .surface import real_place

CHANNELS = {
    "colour": COLOUR,
    "roughness": "Roughness",
    "metallic": "Metallic",
    "normal": NORMAL,
    "alpha": ALPHA,
    "emission": EMISSION,
}
_BUMP_M = 0.005


def material_create(order: MaterialCreate) -> Json:
    items, recipe = objects_named(order.objects, *WEARERS) if order.objects else [], RECIPES[order.preset]
    if not recipe.pattern and (order.scale is not None or order.wear is not None):
        patterned = ", ".join(name for name, each in RECIPES.items() if each.pattern)
        raise BridgeError(f"`scale` and `wear` are for the presets with a pattern: {patterned}.")
    material, shader = new_material(order.name)
    material.use_fake_user = not items  # Or it would be lost on saving.
    with keeping_tidy(material.node_tree):
        dress(material, shader, recipe, order.along)
        _set_inputs(material, shader, order, {"Scale": order.scale, "Wear": order.wear})
    return {"material": material.name} | wear_all_over(items, material)


def material_set(order: MaterialSet) -> Json:
    if (order.colour, order.roughness, order.metallic) == (None, None, None) and not order.inputs:
        raise BridgeError("Give `colour`, `roughness`, `metallic` or `inputs`.")
    material, shader = _material_to_change(order.material)
    with keeping_tidy(material.node_tree):
        unlinked = _set_inputs(material, shader, order, {})
    return {"material": material.name} | ({"unlinked": unlinked} if unlinked else {})


def material_texture(order: MaterialTexture) -> Json:
    material, shader = _material_to_change(order.material)
    if order.tile and (order.channel == "normal" or order.repeat != 1):
        raise BridgeError("A normal map and `repeat` go by UVs, so they cannot have `tile`. A `height` image can.")
    image, graph = _load(order), Sketch(material.node_tree)
    with keeping_tidy(graph.tree):
        if order.tile:
            place = real_place(graph) / in_metres(order.tile)
            texture = graph("TexImage", place, projection="BOX", projection_blend=0.2)
        elif order.repeat != 1:
            texture = graph("TexImage", graph("Mapping", graph("TexCoord")["UV"], Scale=order.repeat))
        else:
            texture = graph("TexImage")
        texture.socket.node.image = image
        is_cut_out = order.channel == "alpha" and image.channels == 4 and pixels.read(image)[..., 3].min() < 0.5
        plug(shader, order.channel, texture["Alpha"] if is_cut_out else texture)
    wearers = (
        item for item in bpy.context.scene.objects if item.type == "MESH" and material.name in item.material_slots
    )
    bare = [] if order.tile else [item.name for item in wearers if not item.data.uv_layers]
    result = {"image": image.name, "node": texture.socket.node.name}
    return result | ({"warning": f"It cannot show on {', '.join(bare[:10])}: no UVs. Use `tile`."} if bare else {})


def plug(shader: Any, channel: str, texture: Flow, uv_map: str = "") -> None:
    graph, socket = texture.graph, input_of(shader, CHANNELS.get(channel, NORMAL))
    before = shaders.feeding(socket)
    if channel == "height":
        under = {NORMAL: Flow(graph, socket.links[0].from_socket)} if before else {}
        texture = graph("Bump", Height=texture, Distance=in_units(_BUMP_M), **under)
    elif channel == "normal":
        texture = graph("NormalMap", Color=texture, uv_map=uv_map)
        socket = input_of(before, NORMAL) if before and before.type == "BUMP" else socket
    elif channel == "emission":
        _light_up(shader)
    feed(socket, texture.socket)


def _load(order: MaterialTexture) -> Any:
    path, is_data = readable(order.path), order.channel not in ("colour", "emission")
    loaded = (each for each in bpy.data.images if each.filepath == str(path))
    if not (image := next((each for each in loaded if each.colorspace_settings.is_data == is_data), None)):
        image = bpy.data.images.load(str(path))
        if is_data:
            image.colorspace_settings.is_data = True
    if not image.size[0]:
        raise BridgeError(f"{path.name} is not an image that Blender can read.")
    return image


def _material_to_change(name: str) -> tuple[Any, Any]:
    material = to_change(named(bpy.data.materials, name, "material"))
    if material.is_grease_pencil:
        raise BridgeError(f"{name!r} is a Grease Pencil material, which has no shader. Set its `grease_pencil.color`.")
    tree = tree_to_change(material)
    output = tree.get_output_node("ALL") or tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE")
    feeding = shaders.upstream([output.inputs[0]]) if output else set()
    found = [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED" and node in feeding]
    if len(found) != 1:
        raise BridgeError(f"{name!r} has {len(found)} Principled shaders in use, and this needs one. Use node_edit.")
    return material, found[0]


def _set_inputs(material: Any, shader: Any, order: MaterialCreate | MaterialSet, more: Json) -> list[str]:
    """Gives the inputs whose links it cut."""
    given = {COLOUR: order.colour, "Roughness": order.roughness, "Metallic": order.metallic} | more
    given = {name: value for name, value in given.items() if value is not None} | (order.inputs or {})
    sockets = _controls(shader)
    main, glow = sockets[COLOUR], input_of(shader, EMISSION)
    old_colour, unlinked = np.array(main.default_value), []
    glows_alike = input_of(shader, "Emission Strength").default_value and np.allclose(glow.default_value, old_colour)
    chosen = {socket_named(list(sockets.values()), key, "input"): value for key, value in given.items()}
    for socket, value in chosen.items():
        unlinked += [socket.name] * socket.is_linked
        feed(socket, value)
    if glow in chosen and input_of(shader, "Emission Strength") not in chosen:
        _light_up(shader)
    if main in chosen and glow not in chosen and glows_alike:
        glow.default_value = main.default_value
    if main in chosen and (second := sockets.get(SECOND)) and second not in chosen:
        _tint_alike(second, old_colour, np.array(main.default_value))
    if main in chosen or isinstance(order, MaterialCreate):
        material.diffuse_color[:3] = main.default_value[:3]
    material.roughness, material.metallic = (sockets[name].default_value for name in ("Roughness", "Metallic"))
    if input_of(shader, GLASS).default_value:
        material.use_raytrace_refraction = True  # Or EEVEE shows only the sky through it.
    return unlinked


def _controls(shader: Any) -> dict[str, Any]:
    """Its inputs, and those of the groups that feed it. A group's stands for the like one that the group feeds."""
    own = {each.name: each for each in in_use(shader.inputs)}
    groups = (node for each in own.values() if (node := shaders.feeding(each)) and node.type == "GROUP")
    return own | {
        each.name: each
        for node in groups
        for each in in_use(node.inputs)
        if not (like := own.get(each.name)) or (like.type == each.type and shaders.feeding(like) == node)
    }


def _tint_alike(second: Any, old: Any, new: Any) -> None:
    """A shade of the main colour, such as a wood's grain, follows it. Mortar or bare metal stays."""
    if second.node.get(IS_SHADE) and not second.is_linked:
        brightness = np.mean(second.default_value[:3]) / max(old[:3].mean(), 1e-4)
        second.default_value[:3] = (new[:3] * brightness).clip(0, 1).tolist()


def _light_up(shader: Any) -> None:
    strength = input_of(shader, "Emission Strength")
    strength.default_value = strength.default_value or 1
