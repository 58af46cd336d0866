import asyncio
import json
from pathlib import Path

import psutil
import pytest

from meshwright.core.errors import UserError
from meshwright.session.session import NoKey
from meshwright.store.chats import Saved, Step, Text
from tests.support.blenders import script
from tests.support.results import read_glb, triangles
from tests.support.scripted_api import KEY, Broken, Refusal, run_code, say, think, use
from tests.support.sessions import add, change, connected, in_loop, names, notices, until

QUICK = {"retry-after-ms": "1"}


@in_loop
async def test_a_chat_builds_looks_saves_and_remembers(api, engine, workspace):
    api.script(
        [think(), say("Building."), run_code(script("chair")), use("look")],
        [think(), say("Here is your chair.")],
        [think(), say("It is 91 cm tall.")],
    )
    async with connected(engine.instance) as session:
        streamed = []
        session.entry_changed.connect(lambda entry: isinstance(entry, Text) and streamed.append(entry.text))
        first, second = await session.send("A chair"), await session.send("How tall?")
        await first.late_model
    assert "Here is your chair." in streamed
    assert [block["type"] for block in api.results(1)[1]["content"]] == ["text", "image"]
    request = api.requests[2]
    assert request["messages"][:3] == api.requests[1]["messages"]
    assert (request["model"], request["cache_control"]) == ("claude-opus-5-6", {"type": "ephemeral"})
    assert (first.turn.usage.input_tokens, first.turn.usage.cached_tokens) == (200, 180)
    files = list(map(Path, first.turn.entries[-1].files))
    assert [(file.parent.parent, file.name) for file in files] == [
        (workspace, name) for name in ("scene.blend", "scene.glb", "preview.png")
    ]
    assert triangles(read_glb(files[1])) == 836
    assert not any(isinstance(entry, Saved) for entry in second.turn.entries)


@pytest.mark.parametrize(
    ("replies", "advice"),
    [
        ([Refusal(401, "authentication_error")], "key was not accepted"),
        ([Refusal(402, "billing_error")], "does not include API credit"),
        ([Refusal(400, "invalid_request_error", "Your credit balance is too low")], "out of credit"),
        ([Refusal(404, "not_found_error")], "'claude-opus-5-6' was not found"),
        ([Refusal(429, "rate_limit_error", headers=QUICK)] * 3, "rate limit"),
        ([Refusal(429, "rate_limit_error", headers={"retry-after": "600"})], "Wait 600 s"),
        ([Refusal(529, "overloaded_error", headers=QUICK)] * 3, "overloaded"),
        ([Refusal(400, "invalid_request_error", f"Bad {KEY}")], "Bad [your key]"),
        ([Broken([say("Adding."), run_code(add("Cut"))], "cut")], "was cut"),
        ([Broken([think(), run_code(add("Cut"))], "end")], "was not run"),
        ([Broken([run_code(add("Cut"))], "max_tokens")], "too long"),
        ([Broken([run_code(add("Cut"))], "overloaded")], "overloaded"),
        ([Broken([say("I")], "refusal")], "declined"),
    ],
    ids=range(13),
)
@in_loop
async def test_trouble_with_the_model_is_put_plainly_and_the_next_message_works(api, engine, replies, advice):
    api.script(*replies, [say("Hello.")])
    async with connected(engine.instance) as session:
        failed = await session.send("Add a cube")
        assert advice in notices(failed)
        assert await names(session) == []
        assert (await session.send("Again")).turn.ending == "done"


@in_loop
async def test_bad_calls_and_empty_replies_do_not_break_the_chat(api, engine):
    api.script([say(" "), use("no.such_tool"), use("look", size="big"), run_code("1 / 0")], [], [say("Fine.")])
    async with connected(engine.instance) as session:
        assert [(await session.send(text)).turn.ending for text in ("Go", "And?")] == ["done", "done"]
    assert [result["is_error"] for result in api.results(1)] == [True] * 3


@in_loop
async def test_changing_the_model_or_the_tools_keeps_the_chat_working(api, engine):
    api.script(*([think(), say("Yes.")] for _ in range(5)))
    async with connected(engine.instance) as session:
        for settings in ({}, {"model": "claude-sonnet-5-6"}, {}, {"no_scripts": True}, {"no_scripts": False}):
            await change(session, **settings)
            assert (await session.send("Hello")).turn.ending == "done"
    offered = [any(tool["name"] == "execute_blender_code" for tool in request["tools"]) for request in api.requests]
    assert offered == [True, True, True, False, True]


@in_loop
async def test_stop_ends_the_stream_and_an_endless_script_and_only_one_run_goes_at_a_time(api, engine):
    api.script(
        Broken([say("Thinking it over")], "hang"),
        [think(), run_code(add("Kept")), run_code(add("Lost") + "\nwhile True: pass"), run_code(add("Never"))],
        [say("Hello.")],
    )
    async with connected(engine.instance) as session:
        for entries in (1, 2):
            sending = asyncio.create_task(session.send("Go"))
            await until(lambda entries=entries: session.run and len(session.run.turn.entries) == entries)
            with pytest.raises(UserError, match="still working"):
                await session.send("Me too")
            await asyncio.sleep(0.3)
            session.stop()
            assert (await sending).turn.ending == "stopped"
        assert await names(session) == ["Kept"]
        assert (await session.send("Again")).turn.ending == "done"


@in_loop
async def test_a_model_that_goes_round_in_circles_is_ended(api, engine):
    api.script(*[[use("get_objects_summary")]] * 6, *([run_code(f"print({n})")] for n in range(3)), [say("Done.")])
    async with connected(engine.instance) as session:
        repeated = (await session.send("Go")).turn
        assert (repeated.ending, sum(isinstance(entry, Step) for entry in repeated.entries)) == ("repeating", 5)
        await change(session, max_steps=3)
        assert [(await session.send("Go")).turn.ending for _ in range(2)] == ["step_limit", "done"]


@in_loop
async def test_the_key_reaches_no_child_and_no_file(api, home, workspace):
    api.script([run_code(add("A"))], [say("Done.")])
    async with connected() as session:
        await session.send("A cube")
        environments = [json.dumps(child.environ()) for child in psutil.Process().children(recursive=True)]
    assert len(environments) >= 2
    assert not any(KEY in environment for environment in environments)
    assert not any(
        KEY.encode() in file.read_bytes() for top in (home, workspace) for file in top.rglob("*") if file.is_file()
    )


@in_loop
async def test_with_no_key_only_the_chat_is_missing(engine):
    async with connected(engine.instance) as session:
        with pytest.raises(NoKey):
            await session.send("A chair")
        assert await names(session) == []
