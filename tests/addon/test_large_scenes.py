"""What is read in bulk must equal what a plain loop reads, and cost no step of Python for each object."""

import random

from meshwright_bridge.api.window_operations import COLLECTION, Row, State
from tests.benchmarks.scenes import afresh, cubes

PICKS = """
import random
chance, layer = random.Random({seed}), bpy.context.view_layer
homes = [bpy.context.scene.collection, *bpy.context.scene.collection.children_recursive]
item, other = (chance.choice(layer.objects.values() or [None]) for _ in range(2))
home, name = chance.choice(homes), chance.choice('ABCDE')
node = chance.choice(layer.layer_collection.children.values() or [None])
"""
ADD = "home.objects.link(bpy.data.objects.new(name, chance.choice([None, bpy.data.meshes.new('')])))"
EDITS = [
    *[ADD] * 4,
    "home.children.link(bpy.data.collections.new(name))",
    "if item: bpy.data.objects.remove(item)",
    "if item: item.name = name",
    "if item and item.name not in home.objects: home.objects.link(item)",
    "if item and other not in [item, *item.children_recursive]: item.parent = other",
    "if item: item.hide_set(not item.hide_get())",
    "if item: item.hide_viewport ^= True",
    "if item: item.select_set(True); layer.objects.active = other",
    "if node: node.exclude ^= True",
    "if node: bpy.data.collections.remove(node.collection)",
]
PLAINLY = """
layer, top = bpy.context.view_layer, bpy.context.scene.collection
result = [
    [item.name, item.type, item.parent.name if item.parent in home.objects.values() else None,
     item.visible_get() and item.select_get(), item == layer.objects.active,
     not item.visible_get() and (item.hide_viewport or item.hide_get()), not item.visible_get()]
    for home in [top, *top.children_recursive] for item in home.objects
]
"""
NAMES = "{str(item.session_uid): item.name for item in bpy.data.objects}"
LIFT = "bpy.data.objects['Subject'].location.z = 3"
COUNT_LINES = """
import sys
dispatcher, lines = sys.modules['meshwright_bridge.lifecycle']._bridge._dispatcher, 0
def count(frame, *_):
    global lines
    lines += 1
    return count if 'meshwright_bridge' in frame.f_code.co_filename else None
def traced(call, run=dispatcher._run):
    sys.settrace(count)
    run(call)
    sys.settrace(None)
dispatcher._run = traced
"""


def as_plainly_read(row, rows):
    parent = rows.get(row.parent)
    flags = (State.SELECTED, State.ACTIVE, State.HIDDEN, State.UNSEEN)
    parent_name = parent.name if parent and parent.type != COLLECTION else None
    return [row.name, row.type, parent_name, *(bool(row.state & flag) for flag in flags)]


def test_the_tree_and_the_change_list_follow_any_run_of_edits(engine, dial):
    wire, chance, rows, version, names = dial(engine), random.Random(8), {}, "", {}
    for seed in range(150):
        changes = wire.attempt(PICKS.format(seed=seed) + chance.choice(EDITS)).get("changes", {})
        before, names = names, wire.value(NAMES)
        listed = {verb: set(changes.get(verb, {}).get("objects", ())) for verb in ("added", "changed", "removed")}
        assert listed["added"] == {name for uid, name in names.items() if uid not in before}
        assert listed["removed"] == {name for uid, name in before.items() if uid not in names}
        assert listed["changed"] >= {name for uid, name in names.items() if before.get(uid, name) != name}

        change = wire.ok("read_outline", since=version)
        assert change["whole"] == (seed == 0)
        assert all(rows.get(row[0]) != Row(*row) for row in change["rows"])
        for key in change["removed"]:
            del rows[key]
        rows, version = rows | {row[0]: Row(*row) for row in change["rows"]}, change["version"]
        followed = [as_plainly_read(row, rows) for row in rows.values() if row.type != COLLECTION]
        assert sorted(followed, key=str) == sorted(wire.run(PLAINLY), key=str)
    assert len(rows) > 10


def test_a_small_edit_takes_no_more_python_among_ten_times_the_objects(window, dial):
    wire = dial(window)
    wire.run("gone = bpy.data.meshes.new('Gone')")  # Each later script looks for it.

    def lines_among(count):
        window.by_hand(afresh(cubes(count)), step="Build")
        version = wire.ok("read_outline")["version"]
        window.by_hand(COUNT_LINES)
        assert "floats" in wire.attempt(LIFT, evidence=True)["report"]["warnings"][0]
        wire.ok("read_outline", since=version)
        wire.ok("draw_preview", width=64, height=64)
        return window.by_hand("del dispatcher._run\nresult = lines")

    few = lines_among(400)
    assert lines_among(4000) < few + 1000
