import json

import pytest

from meshwright.agent.verified.judge import judge
from meshwright.agent.verified.plan import Criterion
from meshwright.session.briefing import SceneObserver
from meshwright.session.connection import Wanted
from meshwright.store.chats import Checklist
from meshwright_bridge.api.operations import ExecuteCode
from tests.support.blenders import script
from tests.support.scripted_api import run_code, say, use
from tests.support.sessions import change, connected, in_loop, until
from tests.support.window import converse, in_qt_loop, opened, press, texts

TABLE = """
def box(name, size, at):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    bpy.context.object.name, bpy.context.object.scale = name, size
    return bpy.context.object
red = bpy.data.materials.new('Red')
red.diffuse_color = (0.7, 0.02, 0.02, 1)
box('Top [oak]', (1, 1, 0.1), (0, 0, {top})).data.materials.append(red)
for x in (-0.4, 0.4):
    box('Leg', (0.1, 0.1, 0.7), (x, 0, 0.35))
"""
TOUCHES = {"text": "The legs hold the top", "kind": "contact", "objects": "Leg*", "touches": "Top*"}
LOOKS = [{"text": text, "kind": "visual"} for text in ("It reads as a table", "It is plain", "It is neat")]


def planning(*criteria):
    return [use("hand_in", goal="A table", steps=["Make the top and legs"], criteria=list(criteria))]


def reviewing(*verdicts):
    return [
        use("hand_in", verdicts=[dict(zip(("number", "passed", "evidence"), each, strict=True)) for each in verdicts])
    ]


def results(run):
    return [
        (each.state, each.evidence) for each in [e for e in run.turn.entries if isinstance(e, Checklist)][-1].checks
    ]


@in_qt_loop
async def test_a_failed_check_is_mended_and_each_role_is_sent_only_what_it_needs(qapp, api, engine, home):
    api.script(planning(TOUCHES, LOOKS[0]), [run_code(TABLE.format(top=0.8))], [say("It is perfect.")])
    api.script(reviewing((1, True, "A top on legs.")), [use("hand_in", steps=["Lower the top 50 mm"])])
    api.script(
        [run_code("bpy.data.objects['Top [oak]'].location.z = 0.75")], [say("Lowered.")], reviewing((1, True, "Yes."))
    )
    async with opened(Wanted(instance=engine.instance.id)) as app:
        await press(app.chat, "Verify")
        await until(lambda: app.session.verify)
        await converse(app, "a table")
        await until(lambda: "Checks passed: 2 of 2" in texts(app.chat))
        entries = app.session.timeline.chat.turns[0].entries
    plan, first, _, _ = (entry for entry in entries if isinstance(entry, Checklist))
    assert ("'Leg' is 50 mm from 'Top*'" in first.checks[0].evidence, [each.state for each in plan.checks]) == (
        True,
        ["passed"] * 2,
    )
    planner, executor, _, reviewer, replanner, mending, *_ = (json.dumps(request) for request in api.requests)
    assert ("execute_blender_code" in planner, "The legs hold the top" in executor, "Lower the top" in mending) == (
        False,
        True,
        True,
    )
    assert [word in reviewer for word in ('"image"', "It reads as", "perfect", "primitive_cube_add", "legs hold")] == [
        True
    ] * 2 + [False] * 3
    assert [word in replanner for word in ("50 mm", "It reads as", '"image"')] == [True, False, False]
    (line,) = map(json.loads, (home / "metrics.jsonl").read_text().splitlines())
    expected = {
        "outcome": "done",
        "criteria_passed": 2,
        "model_calls": 8,
        "tool_calls": 2,
        "tool_failures": 0,
        "replans": 1,
    }
    assert ({key: line[key] for key in expected}, line["tokens"]["input_tokens"]) == (expected, 800)
    assert 0 < line["tool_seconds"] < line["total_seconds"]


@in_loop
async def test_a_reviewers_lapses_are_failures_and_change_nothing(api, engine):
    api.script(planning(*LOOKS), [say("Done.")], reviewing((1, True, " "), (3, True, "Square edges.")))
    api.script(planning(LOOKS[0]), [say("Done.")], [say("Looks good!")], [use("hand_in", verdicts="all fine")])
    async with connected(engine.instance, verify=True) as session:
        lazy, garbled = await session.send("One"), await session.send("Two")
    assert [state for state, _ in results(lazy)] == ["unproven", "unproven", "passed"]
    assert ("no evidence" in results(lazy)[0][1], "skipped" in results(lazy)[1][1]) == (True, True)
    assert results(garbled) == [("unproven", "The reviewer's reply could not be read.")]
    assert [(run.turn.ending, run.metrics.replans) for run in (lazy, garbled)] == [("unverified", 0)] * 2


@in_loop
async def test_repairs_and_replans_have_limits_and_the_chat_goes_on(api, engine):
    mending = ([use("hand_in", steps=["Try"])], [say("Tried.")])
    api.script(
        planning({"text": "Four", "kind": "count"}),
        planning(TOUCHES),
        [use("look", size="big")],
        [use("look", size=128)],
    )
    api.script([say("Done.")], *mending, *mending)
    api.script(
        planning(), [use("look", colour=1)], [use("look", colour=2)], [say("No")], [say("No")], planning(), [say("Hi.")]
    )
    async with connected(engine.instance, verify=True) as session:
        runs = [await session.send(text) for text in "ABCD"]
    assert [run.turn.ending for run in runs] == ["unverified", "bad_arguments", "no_plan", "done"]
    assert (runs[0].metrics.schema_failures, runs[0].metrics.repairs, runs[0].metrics.replans) == (2, 2, 2)
    assert "No visible object is named" in json.dumps(api.requests[10]["messages"][-1])


@in_loop
async def test_an_edit_with_no_criteria_is_still_checked(api, engine):
    api.script(planning(), [run_code(TABLE.format(top=2))], [say("Done.")])
    async with connected(engine.instance, verify=True) as session:
        await change(session, max_replans=0)
        run = await session.send("Go")
    assert (run.turn.ending, "floats" in results(run)[0][1]) == ("unverified", True)


@in_loop
async def test_each_measurable_criterion_is_judged_by_code(engine):
    cases = [
        (True, {"kind": "count", "objects": "leg*", "at_least": 2, "at_most": 2}),
        (False, {"kind": "count", "objects": "Leg*", "at_least": 4}),
        (False, {"kind": "count", "objects": "Empty", "at_least": 1}),
        (True, {"kind": "count", "objects": "Row", "at_least": 3, "at_most": 3}),
        (True, {"kind": "size", "objects": "Top [oak]", "axis": "z", "at_least": 0.1, "at_most": 0.1}),
        (False, {"kind": "size", "objects": "Top*", "at_most": 0.5}),
        (False, {"kind": "size", "objects": "Shelf", "at_most": 0.5}),
        (True, TOUCHES),
        (True, {"kind": "contact", "objects": "Leg*"}),
        (False, {"kind": "contact", "objects": "Top*"}),
        (False, {"kind": "contact", "objects": "Leg", "touches": "Leg.001"}),
        (True, {"kind": "colour", "objects": "Top*", "colour": "red"}),
        (False, {"kind": "colour", "objects": "Leg*", "colour": "red"}),
        (True, {"kind": "watertight", "objects": "Leg*"}),
        (False, {"kind": "watertight", "objects": "Plane"}),
        (True, {"kind": "triangles", "objects": "Leg*", "at_most": 24}),
        (False, {"kind": "triangles", "at_most": 24}),
        (True, {"kind": "sound", "objects": "Top*"}),
        (False, {"kind": "sound", "objects": "Plane"}),
    ]
    async with connected(engine.instance) as session:
        code = f"{TABLE.format(top=0.75)}\nbpy.ops.mesh.primitive_plane_add(location=(9, 9, 1))\n{script('sliders')}"
        await session.connection.link.call(ExecuteCode(f"{code}\nbpy.ops.object.empty_add()"))
        for expected, fields in cases:
            criterion = Criterion(**{"text": "It"} | fields)
            passed, evidence = judge(criterion, await SceneObserver(session.connection, None).measure(criterion))
            assert (passed, bool(evidence)) == (expected, True), (fields, evidence)


@pytest.mark.parametrize(
    ("linear", "name"),
    [
        ((0.22, 0.095, 0.04), "brown"),
        ((0.9, 0.3, 0.02), "orange"),
        ((0.02, 0.2, 0.04), "green"),
        ((0.9, 0.9, 0.95), "white"),
    ],
)
def test_colours_have_the_names_that_people_give_them(linear, name):
    facts = {"names": ["A"], "colours": [(1, linear)]}
    verdicts = [judge(Criterion(text="It", kind="colour", colour=each), facts)[0] for each in (name, "blue")]
    assert verdicts == [True, False]
