import json
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from meshwright.core.errors import UserError
from meshwright.session.bench_tasks import load_tasks
from meshwright_bridge.api.bench_operations import MeasureShape
from tests.support.blenders import need_wheel, wait_for
from tests.support.scripted_api import Broken, run_code, say, use

SCENES = Path(__file__).parent.parent / "data" / "bench"
COMMAND = [sys.executable, "-m", "meshwright", "bench"]
TASKS = {task.name: task for task in load_tasks()}
FAULTS = {
    "ball": "a curved top",
    "bookcase": "five compartments",
    "boolean_hole": "one hole right through",
    "chair": "no part to float",
    "cone": "a point at the top",
    "cube": "stand on the floor",
    "house": "a pitched roof",
    "pine_tree": "three tiers",
    "recolour": "'Crate A' should have been left alone, but its materials changed",
    "ring": "a hole 0.6 m across",
    "robot": "no part to float",
    "snowman": "three snowballs",
    "table": "no part to float",
    "teacup": "a hollow inside",
    "vase_on_table": "the middle of the table",
    "window_in_wall": "'Cabinet' should have been left alone, but its transform changed",
}


def scene(name):
    return (SCENES / "helpers.txt").read_text() + (SCENES / f"{name}.txt").read_text()


def build(name):
    return use("execute_blender_code", code=scene(name), picture=False)


def judged(wire, task, code):
    if task.setup:
        wire.run(task.setup)
    before = wire.ok(MeasureShape.NAME, apart_from=task.keep)
    wire.run(code)
    return task.judge(before, wire.ok(MeasureShape.NAME, apart_from=task.keep))


def bench(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("name", TASKS)
def test_a_right_scene_passes(engine, dial, name):
    assert judged(dial(engine), TASKS[name], scene(f"{name}.right")) == []


@pytest.mark.parametrize("name", TASKS)
def test_a_wrong_scene_fails_for_its_own_fault(engine, dial, name):
    assert FAULTS[name] in "\n".join(judged(dial(engine), TASKS[name], scene(f"{name}.wrong")))


def test_an_emptied_scene_fails(engine, dial):
    failures = judged(dial(engine), TASKS["recolour"], "bpy.data.batch_remove(list(bpy.data.objects))")
    assert (failures[0], "removed" in failures[1]) == ("There is no model to measure.", True)


def test_tasks_are_chosen_by_level_and_by_tag_or_name():
    assert [task.level for task in TASKS.values()] == [1] * 4 + [2] * 4 + [3] * 4 + [4] * 4
    assert [task.name for task in load_tasks([1, 2], ["edit", "cube"])] == ["cube", "recolour"]
    assert sum(bool(task.keep) for task in load_tasks(tags=["edit"])) >= 3
    with pytest.raises(UserError, match=r"(?s)'nope'.*furniture.*teacup"):
        load_tasks(tags=["nope"])
    with pytest.raises(UserError, match="No task on those levels"):
        load_tasks([1], ["edit"])


def test_without_a_key_nothing_is_started(tmp_path):
    done = bench("--out", tmp_path / "out")
    assert (done.returncode, "API key" in done.stderr, (tmp_path / "out").exists()) == (1, True, False)


def test_the_command_reports_each_task_and_shows_the_model_no_check(api, workspace):
    need_wheel()
    api.script(
        [build("cube.wrong")],
        [say("Done.")],
        [run_code("1 / 0"), build("recolour.right")],
        [say("Done.")],
    )
    done = bench("--tags", "cube", "recolour")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("[failed] cube\n    Wanted it to stand on the floor, but lowest is -0.5")
    assert ["total", "1/2", "3", "1", "420"] in [line.split()[:5] for line in done.stdout.splitlines()]
    (record,) = workspace.glob("*/results.jsonl")
    rows = [json.loads(line) for line in record.read_text().splitlines()]
    assert [(row["task"], row["passed"], row["tool_calls"]) for row in rows] == [
        ("cube", False, 1),
        ("recolour", True, 2),
    ]
    assert (record.parent / "recolour" / "scene.blend").exists()
    sent = json.dumps(api.requests)
    checks = [*TASKS["cube"].checks, *TASKS["recolour"].checks]
    hidden = [MeasureShape.NAME, "colour.red", "left alone", *(check.wants for check in checks)]
    assert (TASKS["cube"].prompt in sent, [text for text in hidden if text in sent]) == (True, [])


def test_ctrl_c_stops_the_whole_suite(api, tmp_path):
    need_wheel()
    api.script(Broken([say("So")], "hang"))
    with subprocess.Popen([*COMMAND, "--out", tmp_path], stderr=subprocess.PIPE, encoding="utf-8") as suite:
        wait_for(lambda: api.requests)
        children = psutil.Process(suite.pid).children(recursive=True)
        suite.send_signal(signal.SIGINT)
        assert (suite.wait(30), suite.stderr.read()) == (130, "meshwright: Stopped after 0 of 16 tasks.\n")
    assert (len(api.requests), psutil.wait_procs(children, 5)[1]) == (1, [])
