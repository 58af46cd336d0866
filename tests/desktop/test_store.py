import asyncio
import errno
import json
import shutil

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import null

from meshwright.core.errors import UserError
from meshwright.session.session import Session
from meshwright.store import checkpoints
from meshwright.store.chats import Chat, Turn
from meshwright.store.keys import ANTHROPIC_URL, Credential, Keys
from meshwright.store.settings import Settings, load_settings, save_settings
from meshwright.store.unfinished import Unfinished, all_unfinished
from meshwright_bridge.api.checkpoints import checkpoints_folder, listed, new_name
from tests.support.blenders import DATA
from tests.support.sessions import in_loop


class Vault(KeyringBackend):
    priority = 0

    def __init__(self):
        self.secrets = {}

    def get_password(self, service, user):
        return self.secrets.get((service, user))

    def set_password(self, service, user, secret):
        self.secrets[service, user] = secret

    def delete_password(self, service, user):
        del self.secrets[service, user]


@pytest.fixture
def use_keyring():
    before = keyring.get_keyring()
    yield keyring.set_keyring
    keyring.set_keyring(before)


@in_loop
async def test_a_stored_key_goes_only_to_its_own_address(use_keyring, monkeypatch):
    use_keyring(Vault())
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "from-environment")
    assert await Keys().keep(Credential.as_typed(' "sk-mine"\n'))
    assert await Keys().find() == Credential("sk-mine", ANTHROPIC_URL)
    await Keys().forget()
    assert await Keys().find() == Credential("from-environment", "http://127.0.0.1:9")


@pytest.mark.parametrize("backend", [keyring.get_keyring, null.Keyring], ids=["none", "forgetful"])
@in_loop
async def test_with_no_keyring_the_key_is_held_in_memory(use_keyring, backend):
    use_keyring(backend())
    keys = Keys()
    assert await keys.keep(Credential("sk-mine")) is False
    assert ((await keys.find()).key, await Keys().find()) == ("sk-mine", None)
    assert "sk-mine" not in repr(await keys.find())


@pytest.mark.parametrize(
    "typed", [("sk one", ""), ("sk-é", ""), ("a\nb", ""), ("sk", "example.com"), ("sk", "http://[")]
)
def test_a_mistyped_key_or_address_is_refused(typed):
    with pytest.raises(UserError):
        Credential.as_typed(*typed)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_open_however_an_editor_saved_them(home, encoding):
    (home / "settings.json").write_text('{\r\n "workspace": "模型", "future": 1\r\n}', encoding)
    save_settings(load_settings())
    assert (
        json.loads((home / "settings.json").read_bytes()).items()
        >= {"workspace": "模型", "future": 1, "format": 1}.items()
    )


@pytest.mark.parametrize(
    "damage", [b"", b'{"model": ', b"[]", b'{"max_steps": -1}', b"\xff\xfe\x00", b"[" * 100_000], ids=range(6)
)
def test_damaged_settings_are_set_aside_with_a_message(home, damage):
    (home / "settings.json").write_bytes(damage)
    session = Session()
    asyncio.run(session.change_settings(session.settings))
    assert "set aside" in session.problems[0]
    assert (home / "settings.damaged").read_bytes() == damage


def test_newer_settings_are_never_overwritten(home):
    (home / "settings.json").write_text('{"format": 99}')
    with pytest.raises(UserError, match="newer Meshwright"):
        save_settings(Settings())
    assert (home / "settings.json").read_text() == '{"format": 99}'


def test_a_failed_write_leaves_the_old_file_whole(home, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = (home / "settings.json").read_bytes()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(UserError, match="No space left"):
        save_settings(Settings(model="other"))
    assert {file.name: file.read_bytes() for file in home.iterdir() if file.is_file()} == {"settings.json": before}


def test_damage_to_one_part_of_a_chat_spares_the_rest(home):
    chat = Chat()
    for prompt in ("one", "two", "三"):
        chat.turns.append(Turn(prompt=prompt))
        chat.save(chat.turns[-1])
    for name in ("chat", chat.turns[1].id):
        (home / "chats" / chat.id / f"{name}.json").write_text("{")
    loaded, problems = Chat.load(chat.id)
    assert ([turn.prompt for turn in loaded.turns], len(problems)) == (["one", "三"], 2)


def test_old_checkpoints_make_room_but_the_last_copy_of_unfinished_work_stays():
    names = [new_name() for _ in range(8)]
    for name in names:
        (checkpoints_folder() / name).mkdir(parents=True)
        (checkpoints_folder() / name / "scene.blend").write_bytes(bytes(2**20))
    Unfinished(id="note", chat="crashed", title="", document="", checkpoint=names[0]).save()
    checkpoints.prune(3, keep=[names[2]])
    assert [folder.name for folder in listed(checkpoints_folder())] == [names[0], names[2], *names[5:]]


def holds(loaded, stored):
    """Every stored value, beside any fields that were added since."""
    if isinstance(stored, dict):
        return all(holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(loaded, stored, strict=True))
    return loaded == stored


def test_files_of_format_1_open_whole(home):
    shutil.copytree(DATA / "format-1", home, dirs_exist_ok=True)
    (note,) = all_unfinished()
    chat, problems = Chat.load(note.chat)
    assert (problems, note.checkpoint, chat.detours[0].checkpoint, load_settings().no_scripts) == ([], "11", "12", True)
    stored = json.loads((home / "chats" / "chat" / "1.json").read_bytes())
    assert holds(chat.turns[0].model_dump(), stored)
