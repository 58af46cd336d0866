from tests.support.blocks import build
from tests.support.toolkit import Kit


def test_clearing_frees_names_and_spares_what_others_need(kit):
    build(
        kit,
        """
for name in ('Hidden', 'Excluded', 'Shared', 'Kept', 'Plain'):
    block(name).data.materials.append(bpy.data.materials.new(name))
the('Hidden').hide_viewport = True
the('Plain').shape_key_add()
bpy.data.materials['Plain'].use_fake_user = True
bpy.data.meshes.new('Orphan')
collection_create('Off', objects=['Excluded'])
collection_set('Off', excluded=True)
collection_create('Both', objects=['Shared'])
bpy.data.scenes.new('Second').collection.children.link(bpy.data.collections['Both'])
edit(the('Plain'))
""",
    )
    assert kit.scene_clear(keep=["Kept"])["objects_left"] == 1
    names = "[sorted(getattr(bpy.data, each).keys()) for each in ('objects', 'meshes', 'materials', 'collections')]"
    assert kit.value(names) == [["Kept", "Shared"], ["Kept", "Shared"], ["Kept", "Plain", "Shared"], ["Both"]]
    assert kit.value("bpy.data.scenes['Second'].objects.keys()") == ["Shared"]
    kit.wire.ok("undo")
    assert len(kit.wire.names()) == 5


def test_scenes_are_added_and_switched(kit):
    build(kit, "edit(block('Box'))")
    first = kit.scene_info()
    assert (first["objects"], first["blender_version"]) == ({"MESH": 1}, kit.value("bpy.app.version_string"))
    kit.scene_new(name="Stage", selects=True)
    assert kit.value("[bpy.context.scene.name, len(bpy.context.scene.objects)]") == ["Stage", 0]
    assert "taken" in kit.refusal("scene_new", name="Stage")
    kit.scene_set(scene=first["scene"], settings={"frame_end": 12}, selects=True)
    kit.scene_new(name="Copy", contents="copied", switch=False, selects=True)
    assert (kit.scene_info()["frames"]["end"], kit.wire.names()) == (12, ["Box", "Box.001"])


def test_saving_asks_for_the_users_file_and_replaces_no_other(engine, dial, workspace):
    kit = Kit(dial(engine))
    build(kit, "edit(block('Box'))")
    assert "never been saved" in kit.refusal("save")
    kit.save(path="model")
    file = workspace / "model.blend"
    assert kit.scene_info()["file"] == str(file)
    assert kit.save(path="spare.blend", copy=True)["open_file"] == str(file)
    assert "already exists" in kit.refusal("save", path="spare.blend")
    kit.run("block('Later')")
    before = file.read_bytes()
    assert "--allow write" in kit.refusal("save")
    assert file.read_bytes() == before
    assert (
        kit.wire.call("save", {"grants": [{"permission": "write", "reach": "any"}]}, compress=False)["status"] == "ok"
    )
    assert b"OBLater" in file.read_bytes()
