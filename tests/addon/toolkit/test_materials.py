import io
import json
import struct
from pathlib import Path
from typing import get_args

import numpy as np
from PIL import Image
from pytest import approx

from meshwright_bridge.api.toolkit.materials import Preset
from tests.support.sessions import add
from tests.support.toolkit import Kit


def worn(kit, name):
    return kit.value(f"[slot.material and slot.material.name for slot in bpy.data.objects[{name!r}].material_slots]")


def test_materials_are_made_changed_assigned_and_listed(kit):
    kit.run(
        add("Box")
        + "\nbpy.context.scene.collection.objects.link(bpy.data.objects.new('Twin', bpy.context.object.data))"
    )
    kit.run(add("Other") + "\nbpy.ops.object.mode_set(mode='EDIT')")
    kit.material_create(name="Red", colour="#ff0000", roughness=0.25, objects=["Box"])
    assert (worn(kit, "Box"), worn(kit, "Twin")) == (["Red"], [None])
    kit.material_set(material="Red", metallic=1, inputs={"Emission Color": "#00ff00"})
    inputs = kit.node_inspect(tree="Red")["nodes"]["Principled BSDF"]["inputs"]
    assert [*inputs["Base Color"], inputs["Roughness"], inputs["Metallic"], inputs["Emission Strength"]] == approx(
        [1, 0, 0, 1, 0.25, 1, 1], abs=1e-3
    )

    kit.material_create(name="Oak", preset="wood", scale=2)
    assert "unlinked" not in kit.material_set(material="Oak", colour="#0000ff")
    pattern = kit.node_inspect(tree="Oak")["nodes"]["Pattern"]["inputs"]
    assert [*pattern["Base Color"], pattern["Second Color"][0], pattern["Scale"]] == approx(
        [0, 0, 1, 1, 0, 2], abs=1e-3
    )
    kit.material_assign(objects=["Other"], material="Oak", faces=[1, 2])
    kit.material_assign(objects=["Other"], material="Red", slot=0)
    assert worn(kit, "Other") == ["Red", "Oak"]
    kit.run("bpy.ops.object.mode_set(mode='OBJECT')")
    faces = "[each.material_index for each in bpy.data.objects['Other'].data.polygons]"
    assert kit.value(faces) == [0, 1, 1, 0, 0, 0]
    assert kit.material_assign(objects=["Other"], material="Oak", selected_faces=True) == {"faces": {"Other": 6}}
    (listed,) = kit.material_list(objects=["Box"])["materials"]
    assert (listed["colour"], listed["objects"]) == ("#ff0000", ["Box"])

    assert kit.material_assign(objects=["Box"], material="Oak", faces=[0])["also_changed"] == ["Twin"]
    kit.run("bpy.data.materials.create_gpencil_data(bpy.data.materials.new('Ink'))")
    assert "Grease Pencil" in kit.refusal("material_set", material="Ink", colour="red")
    assert "Roughness" in kit.refusal("material_set", material="Red", inputs={"Ruffness": 1})
    assert "wood" in kit.refusal("material_create", name="Bad", scale=2)
    assert "0 to 5" in kit.refusal("material_assign", objects=["Box"], material="Red", faces=[6])
    assert "Oak" in kit.refusal("material_assign", objects=["Box"], material="Oke")


def test_an_image_feeds_a_channel_and_shows_in_a_preview(kit, workspace):
    workspace.mkdir(exist_ok=True)
    Image.new("RGB", (4, 4), "#00c000").save(workspace / "green.png")
    (workspace / "broken.png").write_text("No picture.")
    kit.material_create(name="Skin")
    kit.material_texture(material="Skin", path="green.png", tile=0.5)
    scene = "[bpy.data.scenes.keys(), bpy.data.objects.keys(), bpy.context.scene.render.engine]"
    before = kit.value(scene)
    red, green, blue, *_ = Image.open(kit.material_preview(material="Skin", size=16)["filepath"]).getpixel((8, 8))
    assert green > 2 * max(red, blue) and kit.value(scene) == before
    made = kit.material_texture(material="Skin", path="green.png", channel="normal", repeat=3)
    assert kit.value(f"[bpy.data.images[{made['image']!r}].colorspace_settings.name]") == ["Non-Color"]
    assert kit.node_inspect(tree="Skin")["nodes"]["Principled BSDF"]["inputs"]["Normal"] == "@Normal Map.Normal"
    assert "not an image" in kit.refusal("material_texture", material="Skin", path="broken.png")
    assert "no file" in kit.refusal("material_texture", material="Skin", path="absent.png")
    assert "already exists" in kit.refusal("material_preview", material="Skin", path="green.png")


def test_every_preset_is_a_whole_graph(engine, dial):
    kit = Kit(dial(engine))
    kit.run(f"for preset in {get_args(Preset)}:\n    material_create(preset, preset)")
    broken = "[group.name for group in bpy.data.node_groups if not all(link.is_valid for link in group.links)]"
    assert kit.value(broken) == [] and kit.value("[len(bpy.data.node_groups)]")[0] >= 24


def test_a_pattern_keeps_its_real_size_on_a_scaled_object_through_export(engine, dial):
    kit = Kit(dial(engine))
    kit.run("bpy.data.batch_remove(bpy.data.objects)\nbpy.ops.mesh.primitive_plane_add(size=1, rotation=(1.57, 0, 0))")
    kit.run("bpy.context.object.scale = 0.6, 0.6, 1")
    kit.material_create(
        name="Tiles", preset="tiles", objects=["Plane"], colour="#000000", inputs={"Second Color": "#ffffff"}
    )
    kit.run("bpy.ops.mesh.primitive_plane_add(size=5)")  # Beside it, the tiles get a small texture.
    file = Path(kit.wire.ok("export", preset="godot")["files"][0]).read_bytes()
    (length,) = struct.unpack_from("<I", file, 12)
    model, data = json.loads(file[20 : 20 + length]), file[28 + length :]
    tiles = next(each for each in model["materials"] if each["name"] == "Tiles")
    texture = model["textures"][tiles["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
    view = model["bufferViews"][model["images"][texture["source"]]["bufferView"]]
    grout = np.array(Image.open(io.BytesIO(data[view["byteOffset"] :][: view["byteLength"]])).convert("L")) > 128
    assert [np.diff(grout.mean(axis=axis) > 0.5).sum() / 2 for axis in (0, 1)] == approx([4, 4])
