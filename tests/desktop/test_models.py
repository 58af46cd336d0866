import asyncio
import json

import pytest
from PySide6.QtTest import QTest

from meshwright.session.models import try_key
from meshwright.store.keys import NO_KEY, Credential
from meshwright.store.settings import load_settings, save_settings
from meshwright.ui.setup.settings_dialog import SettingsDialog
from tests.support.scripted_api import Broken, Refusal, say, use
from tests.support.scripted_chat_api import ScriptedChatApi, calling
from tests.support.sessions import add, change, connected, in_loop, names, notices, until
from tests.support.window import in_qt_loop, opened, press, texts

DONE = [{"content": "Do"}, {"content": "ne."}, "stop"]


@pytest.fixture
def chat_api(monkeypatch, api):
    server = ScriptedChatApi()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    save_settings(load_settings().model_copy(update={"provider": "openai", "model": "qwen"}))
    yield server
    server.close()
    assert server.keys <= {"Bearer not-needed"}  # Never the key for Anthropic.


@pytest.mark.parametrize("sees", [True, False])
@in_loop
async def test_a_compatible_model_builds_with_or_without_vision_and_claude_can_take_over(api, chat_api, engine, sees):
    building = calling("execute_blender_code", json.dumps({"code": add("椅")}))
    chat_api.replies, chat_api.sees = [[{"reasoning_content": "Hm."}, *building, "tool_calls"], DONE], sees
    api.script([say("Mine now.")])
    async with connected(engine.instance) as session:
        await change(session, effort="high")
        turn = (await session.send("A cube")).turn
        assert (turn.ending, turn.usage.input_tokens, await names(session)) == ("done", 200, ["椅"])
        await change(session, provider="anthropic", model="claude-opus-5-6")
        assert (await session.send("And you?")).turn.ending == "done"
    request = chat_api.requests[-1]
    _, _, called, answer, *pictures = request["messages"]
    assert (called["reasoning_content"], called["tool_calls"][0]["id"]) == ("Hm.", answer["tool_call_id"])
    assert (len(pictures), "cannot see" in answer["content"], request["reasoning_effort"]) == (sees, not sees, "high")
    assert api.requests[0]["output_config"] == {"effort": "high"}


@in_loop
async def test_a_compatible_models_troubles_are_put_plainly_and_a_cut_call_never_runs(chat_api, engine):
    whole = calling("execute_blender_code", json.dumps({"code": add("Cut")}))
    troubles = {
        "out of credit": Refusal(429, "insufficient_quota"),
        "'qwen' was not found": Refusal(404, "not_found"),
        "too long": [*whole, "length"],
        "cut off": [*whole, None],
    }
    async with connected(engine.instance) as session:
        for advice, reply in troubles.items():
            chat_api.replies = [reply]
            assert advice in notices(await session.send("Go"))
        chat_api.replies = [[*calling("execute_blender_code", "{'code': oops"), "stop"], DONE]
        run = await session.send("Go")
        assert (run.turn.ending, run.metrics.schema_failures, await names(session)) == ("done", 1, [])
    assert "not one JSON object" in chat_api.requests[-1]["messages"][-1]["content"]


@in_loop
async def test_web_search_is_off_until_asked_for_and_cost_needs_prices(api, engine):
    search = use("web_search", query="chair height") | {"type": "server_tool_use", "id": "srvtoolu_1"}
    api.script([say("No.")], Broken([search, say("Still looking")], "pause_turn"), [say("45 cm.")], [say("Yes.")])
    async with connected(engine.instance) as session:
        assert (await session.send("Hello")).turn.usage.cost == 0
        await change(session, web_search=True, price_input=2, price_output=10, price_cache_read=0.2)
        run = await session.send("How high is a seat?")
        assert (run.turn.ending, "chair height" in notices(run)) == ("done", True)
        assert run.turn.usage.cost == pytest.approx(2 * (10 * 2 + 90 * 0.2 + 5 * 10) / 1e6)
        await change(session, web_search=False)
        await session.send("Thanks")
    offered = [any(tool["name"] == "web_search" for tool in request["tools"]) for request in api.requests]
    assert (offered, "server_tool_use" in json.dumps(api.requests[-1])) == ([False, True, True, False], False)


@in_loop
async def test_headers_from_the_environment_stay_with_its_own_address(chat_api, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer for-the-gateway")
    chat_api.replies = [DONE]
    await try_key(Credential(NO_KEY, chat_api.url), load_settings())
    assert chat_api.keys == {"Bearer not-needed"}


@in_qt_loop
async def test_settings_list_each_providers_models_and_take_a_server_with_no_key(qapp, api):
    server = ScriptedChatApi()
    server.replies = [DONE]
    async with opened() as app:
        app.open_settings()
        dialog = app.findChild(SettingsDialog)
        await until(lambda: [dialog.models.itemText(row) for row in range(dialog.models.count())] == ["claude-new"])
        dialog.editors["price_input"].setValue(5)
        dialog.editors["provider"].setCurrentIndex(1)
        await asyncio.sleep(0.1)
        QTest.keyClicks(dialog.key_form.address, server.url)
        await press(dialog, "Test")
        await until(lambda: dialog.models.currentText() == "llava")
        await press(dialog, "Test")
        await until(lambda: "It works with llava" in texts(dialog))
        await press(dialog, "Save")
        await until(lambda: app.session.settings.provider == "openai")
        await asyncio.sleep(0.1)
        assert ((await app.session.keys.find("openai")).base_url, app.session.settings.price_input) == (server.url, 0)
    server.close()
    assert server.keys == {"Bearer not-needed"}
