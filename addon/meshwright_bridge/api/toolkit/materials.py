"""Materials."""

from typing import Annotated, Literal

from .. import Json
from ..operations import Effect
from ..schema import AtMost, Between
from .base import MAX_FACES, Colour, Extent, FilePath, Fraction, ObjectNames, Tool

Preset = Literal[
    "plain", "wood", "planks", "bark", "marble", "granite", "stone", "cobblestone", "brick", "tiles", "concrete",
    "plaster", "asphalt", "grass", "soil", "sand", "snow", "water", "fabric", "leather", "carbon_fibre",
    "brushed_metal", "worn_metal", "rust", "scratched_paint", "chrome", "gold", "copper", "car_paint", "ceramic",
    "plastic", "rubber", "glass", "frosted_glass", "glow",
]  # fmt: skip
Channel = Literal["colour", "roughness", "metallic", "normal", "height", "alpha", "emission"]
ShaderInputs = Annotated[
    Json | None,
    "Any of the Principled shader's by name, such as `Alpha`, `IOR`, `Emission Color` or `Emission Strength`. "
    "A patterned preset also has `Second Color`, `Scale`, `Wear` and `Bump`.",
]


class MaterialCreate(Tool, name="material_create", title="Make a material"):
    """Make a material, plain or from a preset such as wood, brick, marble, rust or glass, and put it on objects.

    Patterns are at their real size, whatever an object's scale, and need no UVs. Export bakes them.
    """

    name: str
    preset: Preset = "plain"
    objects: Annotated[ObjectNames, "They wear it all over."] = ()
    colour: Colour | None = None
    roughness: Fraction | None = None
    metallic: Fraction | None = None
    scale: Annotated[float, Between(0.001, 1000), "2 makes the pattern twice its real size."] | None = None
    wear: Annotated[Fraction, "Dirt, scratches or rust."] | None = None
    along: Annotated[Literal["x", "y", "z"], "The object's axis that a grain runs along."] = "x"
    inputs: ShaderInputs = None


class MaterialSet(Tool, name="material_set", title="Change a material"):
    """Change a material's colour, roughness or any other input. A preset keeps its pattern; other links are cut."""

    material: str
    colour: Colour | None = None
    roughness: Fraction | None = None
    metallic: Fraction | None = None
    inputs: ShaderInputs = None


class MaterialAssign(Tool, name="material_assign", title="Assign a material"):
    """Put a material on objects: all over, in one slot, or on some faces."""

    objects: ObjectNames
    material: str
    slot: Annotated[int, Between(0, 32766), "Only this slot, from 0. One past the last adds a slot."] | None = None
    faces: Annotated[tuple[int, ...], AtMost(MAX_FACES), "Only these faces, by index."] = ()
    selected_faces: Annotated[bool, "Only the faces that are selected."] = False


class MaterialTexture(Tool, name="material_texture", title="Add an image texture"):
    """Feed one channel of a material from an image file, with the right colour space and nodes."""

    material: str
    path: FilePath
    channel: Channel = "colour"
    tile: Annotated[Extent, "Repeat it at this real width, from all sides, with no need of UVs."] | None = None
    repeat: Annotated[float, Between(0.001, 10_000), "Times across the UV map."] = 1


class MaterialList(Tool, name="material_list", title="List materials", effect=Effect.READ):
    """List the materials with their colours, their images and the objects that wear them."""

    objects: Annotated[ObjectNames, "Only those that these wear."] = ()


class MaterialPreview(Tool, name="material_preview", title="Preview a material"):
    """Render a material on a simple shape in a studio, to a PNG file. The scene is left as it is."""

    picture = False
    material: str
    path: Annotated[FilePath, "By default, a new file in the workspace."] = ""
    shape: Literal["sphere", "cube", "cylinder", "plane"] = "sphere"
    width: Annotated[Extent, "The shape's real size. By default, half a metre."] | None = None
    size: Annotated[int, Between(16, 1024), "Pixels."] = 256
    replace: bool = False
