"""Runs inside a windowed Blender, and lets a test act there as the user would: behind the bridge's back."""

import json
import os
import traceback
from pathlib import Path

import bpy

DOOR = Path(os.environ["MESHWRIGHT_TEST_DOOR"])
names = {"bpy": bpy}


def tick():
    if not (DOOR / "in").exists():
        return 0.01
    code = (DOOR / "in").read_text("utf-8")
    (DOOR / "in").unlink()
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "WINDOW")
    names.update(result=None, space=area.spaces.active)
    try:
        with bpy.context.temp_override(window=window, area=area, region=region):
            exec(code, names)
        answer = {"result": names["result"]}
    except Exception:
        answer = {"error": traceback.format_exc()}
    (DOOR / "part").write_text(json.dumps(answer))
    (DOOR / "part").replace(DOOR / "out")
    return 0.01


bpy.context.preferences.view.show_splash = False
bpy.app.timers.register(tick, persistent=True)
