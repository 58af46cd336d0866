import json
from typing import get_args

import pytest

from meshwright_bridge.api.toolkit.buildings import ItemKind
from tests.support.sessions import add
from tests.support.toolkit import Kit

HELPERS = """
def hit(origin, direction):
    unit = bpy.context.scene.unit_settings.scale_length
    found = bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), Vector(origin) / unit, direction)
    return [found[4].name, *(round(each * unit, 2) for each in found[1])] if found[0] else None
def volume(name):
    mesh = bmesh.new()
    mesh.from_mesh(bpy.data.objects[name].data)
    return round(mesh.calc_volume(signed=True), 3) if all(edge.is_manifold for edge in mesh.edges) else None
things = bpy.data.objects
"""


def box(x, y, width, depth):
    return [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth]]


def update(id, **fields):
    return {"op": "update", "id": id, "fields": fields}


def ask(kit, expression):
    return kit.run(f"{HELPERS}\nresult = {expression}")


def by_hand(kit, code):
    kit.run(f"things = bpy.data.objects\n{code}")


def codes(kit):
    found = kit.validate_scene()
    return sorted(each["code"] for each in found["errors"] + found["warnings"])


def quietly(kit, tool, **arguments):
    """From a script, as that can ask for the report without its picture."""
    code = f"result = {tool}(**{arguments!r})"
    reply = kit.wire.call("execute_blender_code", {"evidence": True}, code=code, picture=False)
    assert (reply["status"], reply["report"]["warnings"], reply["result"].get("warnings")) == ("ok", [], None)
    return reply["result"]


@pytest.fixture
def solo(engine, dial):
    return Kit(dial(engine))


def test_rooms_share_a_wall_that_moves_with_its_openings(kit):
    kit.run(add("Box") + "\nbpy.context.object.location.x = -9\nbpy.ops.object.mode_set(mode='EDIT')")
    assert "no floor plan" in kit.refusal("validate_scene")
    kit.create_room(name="Living", polygon=box(0, 0, 4, 4))
    west = kit.create_room(name="Bedroom", polygon=box(4, 0, 3, 4))["walls"][0]
    assert (west["id"], west["side"], west["shared_with"]) == ("wall_2", "west", ["Living"])
    assert (kit.find_nodes(type="wall")["count"], codes(kit)) == (7, ["no_door", "no_door"])
    kit.add_door(wall="wall_2", position=0.25)
    kit.add_window(wall="Wall 1")
    stale = kit.cut_opening(wall="wall_4", width=1)["version"]
    assert ask(kit, "[volume('Wall 4'), hit((-1, 2, 1), (1, 0, 0))[:2], hit((2, 1, 1.5), (1, 0, 0))[0]]") == [
        round((4 * 2.7 - 2.1) * 0.15, 3),
        ["Wall 2", pytest.approx(3.925, abs=0.01)],
        "Door 1",
    ]
    assert "fits at positions" in kit.refusal("add_door", wall="wall_2", position=0.98)
    assert "overlaps 'Door 1'" in kit.refusal("add_window", wall="wall_2", position=0.3)
    assert "2.7 m high" in kit.refusal("cut_opening", wall="wall_3", height=3)
    assert "overlap" in kit.refusal("create_room", name="Over", polygon=box(1, 1, 2, 2))
    assert "cross" in kit.refusal("create_room", name="Bow", polygon=[[9, 0], [11, 2], [11, 0], [9, 2]])
    assert "'Window 1'" in kit.refusal("create_wall", start=[2, 0], end=[2, 4])

    move = update("wall_2", start=[5, 0], end=[5, 4])
    assert "thickness" in kit.refusal("apply_patch", changes=[move, update("wall_1", thick=1)])
    kit.apply_patch(changes=[move], expected_version=stale)
    assert "Conflict" in kit.refusal("apply_patch", changes=[move], expected_version=stale)
    assert [kit.describe_node(id=each)["area_m2"] for each in ("Living", "Bedroom")] == [20, 8]
    assert ask(kit, "[list(things[each].matrix_world.translation) for each in ('Door 1', 'Window 1')]") == [
        pytest.approx([5, 1, 0]),
        pytest.approx([2, 0, 0.9]),
    ]
    assert (ask(kit, "hit((4.5, 1, 1), (0, 0, -1))[0]"), codes(kit)) == ("Living", [])
    moved = kit.find_nodes()["version"]
    kit.wire.ok("apply_patch", changes=[update("level_1", height=3)])
    kit.wire.ok("undo")
    assert kit.find_nodes()["version"] == moved
    assert kit.apply_patch(changes=[{"op": "delete", "id": "wall_2"}])["deleted"] == ["wall_2", "door_1"]
    assert ask(kit, "hit((2, 1, 1.5), (1, 0, 0))[0]") == "Wall 6"


def test_a_furnished_house_in_millimetres_gets_no_warnings_and_loads_back(solo, workspace):
    solo.run("bpy.context.scene.unit_settings.scale_length = 0.001")
    quietly(solo, "create_room", name="Lounge", polygon=box(0, 0, 6, 5))
    quietly(solo, "add_door", wall="wall_1", swing=80)
    quietly(solo, "add_window", wall="wall_3")
    assert solo.create_level(name="Upstairs")["elevation"] == 2.7
    quietly(solo, "create_room", name="Bedroom", polygon=box(0, 0, 6, 5))
    assert solo.create_stair(position=[0.6, 0.5])["parent"] == "level_1"
    assert len(quietly(solo, "furnish_room", room="Bedroom")["placed"]) > 4
    assert "Sofa" in [each["name"] for each in solo.furnish_room(room="Lounge")["placed"]]
    assert "Nothing can be added" in solo.refusal("furnish_room", room="Lounge")
    solo.create_roof(pitch=45)
    assert ask(solo, "[hit((0.6, 4.3, 4), (0, 0, -1)), hit((3, 2.5, 20), (0, 0, -1))[::3]]") == [
        ["Stair 1", 0.6, 4.3, 2.7],
        ["Roof 1", pytest.approx(5.4 + 2.575 + 0.14, abs=0.01)],
    ]
    for style in ("hip", "shed", "flat"):
        quietly(solo, "apply_patch", changes=[update("roof_1", style=style)])
    assert (codes(solo), solo.check_collisions()["count"]) == ([], 0)

    plan, places = (
        solo.export_json(),
        "{each.name: [*each.matrix_world.translation, *each.dimensions] for each in things}",
    )
    before = ask(solo, places)
    solo.export_json(path="plan.json")
    assert json.loads((workspace / "plan.json").read_text()) == plan
    assert "replace" in solo.refusal("apply_patch", plan=plan)
    assert "Update Meshwright" in solo.refusal("apply_patch", plan=plan | {"format": 2}, replace=True)
    solo.apply_patch(changes=[{"op": "delete", "id": "site_1"}])
    assert solo.wire.names() == []
    solo.apply_patch(path="plan.json")
    assert (solo.export_json(), ask(solo, places)) == (
        plan,
        {name: pytest.approx(each) for name, each in before.items()},
    )


def test_items_are_placed_and_their_collisions_found(solo):
    solo.create_room(name="Snug", polygon=box(0, 0, 3, 3))
    solo.add_door(wall="wall_1")
    shelf = solo.place_item(kind="bookshelf", room="Snug", wall="wall_3", size=[1.2, 0.3, 2], colour="red")
    assert (shelf["position"][1], shelf["rotation"]) == (2.775, 0)
    assert ask(solo, "list(things['Bookshelf'].dimensions)") == pytest.approx([1.2, 0.3, 2], abs=0.001)
    assert "0.65 m" in solo.place_item(kind="armchair", position=[1.5, 1.1])["warnings"][0]
    solo.place_item(kind="sofa", position=[2.2, 1.7])
    found = solo.check_collisions(within="Snug")["collisions"]
    assert sorted(each["code"] for each in found) == ["door_blocked", "item_in_wall", "items_overlap"]
    assert "no free place" in solo.refusal("place_item", kind="double_bed", room="Snug")
    assert "sofa" in solo.refusal("place_item", kind="couch", position=[0, 0])
    assert "colour" in solo.refusal("place_item", kind="sofa", position=[0, 0], colour="plaid")
    assert "kitchen" in solo.refusal("furnish_room", room="Snug")
    assert "sideboard" in solo.furnish_room(room="Snug", room_type="living", replace=True)["skipped"]
    assert solo.check_collisions()["count"] == 0
    for start in range(0, len(kinds := get_args(ItemKind)), 12):
        fields = [
            {"type": "item", "kind": kind, "position": [9 + 3 * place, start], "elevation": 0}
            for place, kind in enumerate(kinds[start : start + 12])
        ]
        quietly(solo, "apply_patch", changes=[{"op": "create", "fields": each} for each in fields])


def test_changes_by_hand_are_followed_or_kept(solo, tmp_path):
    solo.create_room(name="Hall", polygon=box(0, 0, 4, 4))
    solo.add_door(wall="wall_1")
    solo.add_window(wall="wall_2")
    solo.place_item(kind="chair", position=[2, 2])
    by_hand(
        solo,
        """
things['Wall 1'].name = 'Front'
things['Front'].data.materials[0] = bpy.data.materials.new('Brick')
things['Front'].modifiers.new('Bevel', 'BEVEL').show_viewport = False
things['Door 1'].location.x += 1
things['Building 1'].location.y = 10
bpy.context.collection.objects.link(copy := things['Chair'].copy())
copy.location.x, copy.rotation_euler.z, copy.scale.z = 3, math.pi / 2, 2
things['Wall 3'].data.vertices[0].co.z -= 0.01
things['Wall 4'].data.transform(things['Wall 4'].matrix_basis)
things['Wall 4'].matrix_basis = Matrix()
bpy.data.objects.remove(things['Wall 2'])
""",
    )
    solo.wire.ok("save_checkpoint", folder=str(tmp_path / "saved"))
    solo.wire.ok("restore_checkpoint", folder=str(tmp_path / "saved"), keep_in=str(tmp_path / "kept"))
    chairs = solo.find_nodes(name="chair")["nodes"]
    assert [(each["id"], each["position"], each["rotation"]) for each in chairs] == [
        ("item_1", [2, 2], 0),
        ("item_2", [3, 2], 90),
    ]
    assert (solo.describe_node(id="Wall 4")["start"], solo.describe_node(id="door_1")["position"]) == ([0, 4], 0.75)
    assert set(codes(solo)) == {"opening_off_wall", "out_of_date"}

    assert solo.create_wall(start=[0, 4], end=[-2, 4])["not_rebuilt_as_edited_by_hand"] == ["wall_3", "wall_4"]
    kept = "[things['Front'].data.materials[0].name, len(things['Front'].modifiers), hit((3, 9, 1.5), (0, 1, 0))[0]]"
    assert ask(solo, kept) == ["Brick", 1, "Door 1"]
    assert ask(solo, "[things[each].dimensions.z for each in ('Chair', 'Chair.001')]") == pytest.approx(
        [0.84, 1.68], 0.01
    )
    assert "edited by hand" in solo.refusal("add_window", wall="wall_3")
    rebuilding = [{"op": "rebuild", "id": each} for each in ("wall_3", "wall_4")]
    solo.apply_patch(changes=[*rebuilding, {"op": "delete", "id": "window_1"}])
    assert (codes(solo), ask(solo, "hit((-1, 12, 1), (1, 0, 0))[0]")) == ([], "Wall 4")

    by_hand(solo, "bpy.data.objects.remove(things['Level 1'])")
    solo.add_window(wall="wall_3")
    assert ask(solo, "things['Front'].parent.name") == "Level 1"
    by_hand(solo, """things['Chair']['meshwright_plan'] = '{"format": 2}'""")
    assert "Update Meshwright" in solo.refusal("find_nodes")


def test_an_object_stored_in_format_1_is_read(solo):
    stored = '{"format": 1, "node": {"type": "wall", "id": "w", "parent": "l", "start": [0, 0], "end": [3, 0]}}'
    solo.run(f"{add('Old')}\nbpy.context.object['meshwright_plan'] = {stored!r}")
    assert solo.describe_node(id="Old")["length"] == 3
