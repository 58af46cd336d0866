import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshwright.core.errors import UserError
from meshwright.core.tools import Tool
from meshwright.hub.naming import runs_code, unused_name
from meshwright.store.server_block import read_servers
from meshwright.store.server_secrets import filled_in, hide_secrets
from meshwright.store.settings import ServerEntry

INNER = '"game": {"command": "npx", "args": ["-y", "http://a//b"], "env": {"PORT": "9876"}}'
CLEAN = f'{{"mcpServers": {{{INNER}}}}}'
words = st.text(st.characters(exclude_characters="\0\b\f$\u200b", exclude_categories=["Cs"]))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + json.dumps(json.loads(CLEAN), indent=2).replace("\n", "\r\n").replace("  ", "\u00a0 "),
        f"// Don't forget\n{{/* it's \"mine\" */ mcpServers: {{{INNER},}}, // the end\n}},",
        f'"mcpServers": {{{INNER}}},',
        f'```sh\nnpm i\n```\n```\n{{ # mine\n...\n"mcpServers": {{"_comment": "x", {INNER}}}}}\n```',
        '"game": {"command": {"path": "npx", "args": ["-y", "http://a//b"], "env": {"PORT": "9876"}}}',
        f"{INNER}, // more",
        f"Add this:\n```json\n{CLEAN}\n```\nThen restart.",
        f'{{"theme": "dark", "mcp": {{"inputs": [], "servers": {{{INNER}}}}}}}',
        CLEAN.replace('"', "'").replace("'9876'", "9876"),
        "“game”: {“command”: [“npx”, “-y”, “http://a//b”], “env”: {“PORT”: “9876”}, “autoApprove”: []}",
        '{"mcpServers": [{"name": "game", "command": "npx", "args": ["-y", "http://a//b"], "env": {"PORT": 9876}}]}',
    ],
)
def test_a_block_reads_the_same_however_it_was_copied(text):
    assert read_servers(text) == {"game": ServerEntry(command="npx", args=["-y", "http://a//b"], env={"PORT": "9876"})}


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Users\new\tools\index.js",
        r"D:\bin\n",
        r".\build\run.js",
        r"%APPDATA%\npm",
        r"build\run.js",
        r"tools\bin\run",
    ],
)
def test_a_windows_path_keeps_its_backslashes_whether_or_not_they_were_doubled(path):
    for written in (f'"{path}"', json.dumps(path)):
        assert read_servers(f'"a": {{"command": {written}}}')["a"].command == path


def test_switches_prefixes_and_addresses():
    servers = read_servers("""
        a: {command: "x", enabled: false, toolsPrefix: "unity"}, b: {command: "x", disabled: true},
        c: {url: "http://localhost:1/sse"}, d: {type: "http", serverUrl: "https://localhost/sse"}""")
    assert [(each.enabled, each.sse) for each in servers.values()] == [(False, False)] * 2 + [
        (True, True),
        (True, False),
    ]
    assert servers["a"].tools_prefix == "unity"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No server"),
        ('{"mcpServers": {}}', "No server"),
        ('{"a": {"command": "x"\n"args": []}}', "line 2"),
        ('{"a": {"command": "x"}, "a": {"command": "y"}}', "Duplicate"),
        ('{"command": "x"}', "needs a name"),
        ('{"a": {"args": []}}', "either"),
        ('{"a": {"url": "localhost:1"}}', "must start with"),
        ('{"a": {"command": "x", "args": "-y b"}}', "must be a list"),
        ('{"a": {"command": "x", "env": ["A=1"]}}', "in braces"),
        ('{"a": {"command": "x", "enabled": "no"}}', "true or false"),
        ('{"a": {"command": "x", "env": {"KEY": "${input:key}"}}}', "real value"),
        ("[" * 5000, "nested"),
        (" " * 100_001, "at most"),
    ],
)
def test_what_is_unclear_is_refused_by_name(text, cause):
    with pytest.raises(UserError, match=cause):
        read_servers(text)


@given(st.lists(words, max_size=3), st.dictionaries(words, words, max_size=3), st.booleans())
def test_strict_json_is_never_changed_and_secrets_come_back(arguments, variables, ascii_only):
    text = json.dumps({"a": {"command": "x", "args": arguments, "env": variables}}, ensure_ascii=ascii_only)
    entry = read_servers(text)["a"]
    assert (entry.args, entry.env) == (arguments, variables)
    assert filled_in(*hide_secrets(entry)) == entry


@given(st.text(alphabet='{}[]":,\\/*“” \ncommand1', max_size=30))
def test_any_text_gives_servers_or_a_message(text):
    try:
        assert all(each.command or each.url for each in read_servers(text).values())
    except UserError as error:
        assert str(error)


@pytest.mark.parametrize(
    "fields",
    [
        {"env": {"SKETCHFAB_API_KEY": "hunter2"}},
        {"env": {"DATABASE": "postgres://me:hunter2@localhost/db"}},
        {"env": {"ODD": "hunter2abcdefghijklmnopqrstuvwxyz"}},
        {"env": {"DB_PW": "hunter2"}},
        {"env": {"A": "${API_KEY_X:-sk-hunter2}"}},
        {"args": ["--header", "Bearer hunter2"]},
        {"url": "https://localhost/0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f/hunter2"},
        {"args": ["--api-key", "hunter2"]},
        {"args": ["--token=hunter2"]},
        {"args": ["--header", "Authorization: Bearer hunter2"]},
        {"command": "npx server --password hunter2"},
        {"url": "https://localhost/mcp?apiKey=hunter2"},
        {"headers": {"Authorization": "Bearer hunter2"}},
    ],
)
def test_a_secret_is_never_written_down(fields):
    entry = ServerEntry(**fields)
    written, hidden = hide_secrets(entry)
    assert ("hunter2" in written.model_dump_json(), filled_in(written, hidden)) == (False, filled_in(entry, {}))
    assert hide_secrets(written) == (written, {})


def test_plain_values_stay_in_the_settings_and_variables_are_filled_in(monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "hunter2")
    entry = ServerEntry(command="uvx", args=["--port", "${PORT_X:-1}", "/opt/keys"], env={"A_KEY": "${env:MY_TOKEN}"})
    plain = ServerEntry(args=["--no-auth", "x"], env=dict.fromkeys(("KEYFRAME_DIR", "AUTHOR", "MAX_TOKENS"), "5"))
    assert hide_secrets(plain) == (plain, {})
    assert hide_secrets(entry) == (entry, {})
    assert (filled_in(entry, {}).args[1], filled_in(entry, {}).env) == ("1", {"A_KEY": "hunter2"})
    with pytest.raises(UserError, match="variable UNSET_X"):
        filled_in(ServerEntry(command="${UNSET_X}"), {})


@given(st.lists(st.text(max_size=80) | st.just("x" * 70)))
def test_tool_names_are_unique_and_fit_every_model_api(wanted):
    taken = set()
    for each in wanted:
        name = unused_name(each, taken)
        assert (name not in taken, name.isascii(), name.replace("_", "").isalnum(), len(name) <= 64) == (True,) * 4
        taken.add(name)


def test_tools_that_run_code_are_told_by_name_or_parameter():
    def runs(name, *parameters):
        return runs_code(Tool(name, "", "", {"properties": dict.fromkeys(parameters)}, True))

    assert [runs("editor.eval"), runs("run_gdscript"), runs("do", "python_code"), runs("bridge.call", "method")] == [
        True
    ] * 4
    assert [runs("get_description"), runs("run_tests"), runs("weather", "country_code")] == [False] * 3
