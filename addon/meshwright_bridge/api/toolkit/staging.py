"""Lights, cameras, the world and rendering."""

from typing import Annotated, Literal

from ..operations import Effect
from ..schema import Between
from .animation import SceneFrame
from .base import Colour, Degrees, Distance, FilePath, ObjectName, ObjectNames, Point, Settings, Tool

MAX_RENDERED_FRAMES = 5000

LightType = Literal["AREA", "POINT", "SPOT", "SUN"]
Power = Annotated[float, Between(0, 1e9), "Watts, or a sun's strength, where 3 is daylight."]
LightSize = Annotated[Distance, "How wide it is. A wider light casts softer shadows."]
Subject = Annotated[ObjectNames, "Objects to aim at, with their children."]
AimPoint = Annotated[Point, "A place to aim at, instead of objects."]
Azimuth = Annotated[Degrees, "Where it stands around the subject: 0 is in front, at -Y, and 90 at +X."]
Elevation = Annotated[float, Between(-90, 90), "Degrees above the subject."]
Lens = Annotated[float, Between(1, 5000), "Focal length in millimetres."]
Focus = Annotated[ObjectName | None, "Blur what is nearer or farther than this."]
Active = Annotated[bool, "Make it the camera that renders."]
Pixels = Annotated[int, Between(4, 16_384)]


class LightAdd(Tool, name="light_add", title="Add a light"):
    """Add a light, aimed at objects or else at all that is visible. Place, power and size default to suit them."""

    type: LightType = "AREA"
    target: Subject = ()
    location: Point | None = None
    aim_at: AimPoint | None = None
    azimuth: Azimuth | None = None
    elevation: Elevation | None = None
    power: Power | None = None
    colour: Colour | None = None
    size: LightSize | None = None
    name: str | None = None
    settings: Settings = None


class LightChange(Tool, name="light_change", title="Change a light"):
    """Move, aim or change a light. What is not given stays."""

    light: ObjectName
    type: LightType | None = None
    target: Subject = ()
    location: Point | None = None
    aim_at: AimPoint | None = None
    azimuth: Azimuth | None = None
    elevation: Elevation | None = None
    power: Power | None = None
    colour: Colour | None = None
    size: LightSize | None = None
    settings: Settings = None


class LightThreePoint(Tool, name="light_three_point", title="Add three-point lighting"):
    """Light objects, or all that is visible, with a key, a fill and a rim light, placed for the scene's camera."""

    target: Subject = ()
    brightness: Annotated[float, Between(0.01, 100)] = 1


class CameraAdd(Tool, name="camera_add", title="Add a camera"):
    """Add a camera that frames objects, or else all that is visible. Given a `location`, it aims from there."""

    target: Subject = ()
    location: Point | None = None
    aim_at: AimPoint | None = None
    azimuth: Azimuth | None = None
    elevation: Elevation | None = None
    lens: Lens | None = None
    orthographic: bool | None = None
    focus_on: Focus = None
    active: Active = True
    name: str = "Camera"
    settings: Settings = None


class CameraChange(Tool, name="camera_change", title="Change a camera"):
    """Move, aim or change a camera, or make it the active one. Given a `target` and no `location`, it frames that."""

    camera: ObjectName
    target: Subject = ()
    location: Point | None = None
    aim_at: AimPoint | None = None
    azimuth: Azimuth | None = None
    elevation: Elevation | None = None
    lens: Lens | None = None
    orthographic: bool | None = None
    focus_on: Focus = None
    active: Active = False
    settings: Settings = None


class WorldSet(Tool, name="world_set", title="Set the world"):
    """Surround the scene with a colour, a sky or an HDRI, which is packed into the file. Give one of them.

    It makes a new world. The old one stays in the file, and `world` brings it back.
    """

    colour: Colour | None = None
    sun_elevation: Annotated[float, Between(-10, 90), "For a sky: 3 is sunset, and 60 noon."] | None = None
    hdri: FilePath | None = None
    world: Annotated[str | None, "The name of a world in the file."] = None
    strength: Annotated[float, Between(0, 1000)] = 1
    rotation: Annotated[Degrees, "Turns the sky or the HDRI about Z. At 0 a sky's sun is in front, at -Y."] = 0


class RenderSettings(Tool, name="render_settings", title="Set up rendering"):
    """Set the render engine, the picture's size and its quality. It gives them as they then are.

    `settings` start at the scene, as in `view_settings.exposure`, `render.use_motion_blur` or `cycles.max_bounces`.
    """

    engine: Annotated[str | None, "CYCLES, EEVEE, WORKBENCH, or an add-on's identifier."] = None
    width: Pixels | None = None
    height: Pixels | None = None
    percentage: Annotated[int, Between(1, 100), "Of that size. Giving a size sets it to 100."] | None = None
    samples: Annotated[int, Between(1, 16_384)] | None = None
    transparent: Annotated[bool | None, "Leave the background clear."] = None
    settings: Settings = None


class RenderAnimation(Tool, name="render_animation", effect=Effect.SYSTEM, title="Render an animation"):
    """Render frames through the scene's camera, to a silent video or to numbered images. At most 5,000 frames.

    As a tool it works on a copy, so Blender stays free. In a script it holds Blender until it ends.
    """

    path: Annotated[FilePath, "An .mp4, or an image such as `shot.png`, which gives `shot_0001.png` and so on."]
    start: Annotated[SceneFrame | None, "By default, the scene's first frame."] = None
    end: Annotated[SceneFrame | None, "By default, its last."] = None
    replace: Annotated[bool, "Write over files that are there."] = False
