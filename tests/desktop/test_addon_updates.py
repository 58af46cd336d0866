import asyncio
import shutil
import subprocess

import pytest

from meshwright.blender import addon_files
from meshwright.blender.addon import AddonState, addon_state
from meshwright.session.addon_updates import AddonUpdates
from meshwright.session.session import Session
from meshwright.store.window_state import WindowState
from meshwright_bridge.api import PROTOCOL
from meshwright_bridge.api.processes import ADDON_VERSION, PACKAGE
from tests.support.blenders import need_blender
from tests.support.sessions import in_loop, until
from tests.support.window import in_qt_loop, opened, press, texts

pytestmark = pytest.mark.usefixtures("qapp")


def install_an_earlier_addon(folder, protocol=PROTOCOL):
    earlier = shutil.copytree(PACKAGE, folder / "earlier", ignore=shutil.ignore_patterns("__pycache__"))
    for name, now, then in (
        ("blender_manifest.toml", f'\nversion = "{ADDON_VERSION}"', '\nversion = "0.0.1"'),
        ("api/__init__.py", f"PROTOCOL = {PROTOCOL}", f"PROTOCOL = {protocol}"),
    ):
        (earlier / name).write_text((earlier / name).read_text().replace(now, then))
    zipped = shutil.make_archive(earlier, "zip", earlier)
    install = ["--command", "extension", "install-file", "--repo", "user_default", "--enable", zipped]
    subprocess.run([need_blender(), *install], check=True)


@in_qt_loop
async def test_the_first_start_of_a_new_version_updates_the_add_on(tmp_path, home):
    install_an_earlier_addon(tmp_path)
    WindowState(welcomed=True).save()
    async with opened() as app:
        await until(lambda: "is now up to date" in texts(app.banner) and (home / "addon-checked").exists())
    assert await addon_state(need_blender()) is AddonState.CURRENT


@in_loop
async def test_an_update_installs_no_add_on_where_there_is_none_and_looks_only_once(tmp_path, home):
    need_blender()
    updates = AddonUpdates(Session())
    await updates.follow_the_app()
    assert list(tmp_path.glob("blender-user/**/watcher.py")) == []
    shutil.rmtree(home / "addon")  # Asking a Blender would bring it back.
    await updates.follow_the_app()
    assert not (home / "addon").exists()


@pytest.mark.parametrize(("protocol", "connects"), [(PROTOCOL, True), (PROTOCOL - 1, False)])
@in_qt_loop
async def test_another_version_in_an_open_blender_is_named_and_one_click_mends_it(
    tmp_path, open_blender, protocol, connects
):
    install_an_earlier_addon(tmp_path, protocol)
    blender = open_blender(installed=True)
    async with opened() as app:
        await until(lambda: f"runs add-on 0.0.1, and Meshwright is {ADDON_VERSION}" in texts(app.banner))
        assert bool(app.session.connection.instance) == connects
        await press(app.banner, "Update the add-on")
        await until(lambda: "is now up to date" in texts(app.banner))
        blender.kill()
        await asyncio.to_thread(open_blender, installed=True)
        await until(lambda: (found := app.session.connection.instance) and found.addon_version == ADDON_VERSION)


def test_blender_is_given_a_copy_among_the_users_files_and_old_copies_go(home):
    for number in range(6):
        (home / f"addon/old-{number}").mkdir(parents=True)
    boot_script = addon_files.reachable_boot_script()
    assert (boot_script.is_relative_to(home), addon_files.contents(boot_script.parent)) == (
        True,
        addon_files.contents(),
    )
    assert (len(list((home / "addon").iterdir())), addon_files.reachable_boot_script()) == (5, boot_script)


def test_data_files_are_part_of_the_add_on_and_litter_is_not(tmp_path):
    for name in ("a.py", "export/presets/b.toml", "export/__pycache__/c.pyc", ".DS_Store"):
        (tmp_path / "addon" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "addon" / name).touch()
    assert list(addon_files.contents(tmp_path / "addon")) == ["a.py", "export/presets/b.toml"]
