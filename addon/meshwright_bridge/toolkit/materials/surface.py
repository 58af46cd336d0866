"""What a pattern is drawn with: a place in metres, noises of a given size, and the group's inputs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ...blender_context import metres_per_unit
from ..nodes.sketch import Flow, Sketch

_AXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
_SWAPS = {"y": (1, 0, 2), "z": (2, 1, 0)}


class Look(NamedTuple):
    colour: Flow
    rougher: Flow
    """Added to the material's roughness."""
    height: Flow
    """Metres."""
    metallic: Flow | None = None


def real_place(graph: Sketch) -> Flow:
    """In metres along the object's own axes, so a pattern moves with it and is not stretched by its scale."""
    axes = (graph("VectorTransform", axis, convert_from="OBJECT", convert_to="WORLD") for axis in _AXES)
    place = graph("TexCoord")["Object"] * graph.vector(*(axis.math("LENGTH") for axis in axes))
    return place if metres_per_unit() == 1 else place * metres_per_unit()


@dataclass
class Surface:
    graph: Sketch
    along: str
    colour: Flow
    second: Flow
    scale: Flow
    wear: Flow

    @cached_property
    def place(self) -> Flow:
        return self._turned(real_place(self.graph) / self.scale)

    @cached_property
    def flat(self) -> Flow:
        """The place on whichever side of a box the surface faces most. Rows are level on walls."""
        x, y, z = self.place.parts()
        east, north, up = self._turned(self.graph("TexCoord")["Normal"].math("ABSOLUTE")).parts()
        is_floor, is_end = up > east.math("MAXIMUM", north), east > north + 0.01
        return self.graph.vector(is_floor.mix(is_end.mix(x, y), x), is_floor.mix(z, y), 0)

    def noise(self, size: float, detail: float = 3, at: Flow | None = None, **more: Any) -> Flow:
        """Mostly from 0.3 to 0.7, in blots of that size."""
        return self.graph("TexNoise", at or self.place, Scale=1 / size, Detail=detail, **more)

    def cells(self, size: float, at: Flow | None = None, **more: Any) -> Flow:
        return self.graph("TexVoronoi", at or self.place, Scale=1 / size, **more)

    def cracks(self, size: float, at: Flow | None = None, **more: Any) -> Flow:
        """0 between cells, and up to about 0.5 within them."""
        return self.cells(size, at, feature="DISTANCE_TO_EDGE", **more)

    def warped(self, size: float, amount: float, at: Flow | None = None) -> Flow:
        return (at or self.place) + (self.noise(size, 2)["Color"] - 0.5) * amount

    def courses(
        self, width: float, height: float, joint: float, offset: float, at: Flow | None = None
    ) -> tuple[Flow, Flow]:
        """1 in the joints, and a random number for each block."""
        wall = self.graph(
            "TexBrick",
            (at or self.flat).math(
                "ADD", (width * 0.37, height * 0.37, 0)
            ),  # Or a joint would run along each round measure.
            "#000",
            "#fff",
            offset=offset,
            Scale=1,
            Mortar_Size=joint / 2,
            Mortar_Smooth=0.4,
            Brick_Width=width,
            Row_Height=height,
        )
        return wall["Fac"], self.graph("RGBToBW", wall)

    def shaded(self, colour: Flow, by: Flow, amount: float) -> Flow:
        """Lighter where `by` is above a half, and darker below."""
        return self.graph("HueSaturation", Color=colour, Value=by.math("MULTIPLY_ADD", 2 * amount, 1 - amount))

    def worn(self, by: Flow, softness: float) -> Flow:
        """1 where a noise is low: nowhere with no wear, and nearly all over with the most."""
        edge = self.wear.mix(0.28, 0.68)
        return (edge - by).step(0, softness) * (self.wear > 0)

    def _turned(self, vector: Flow) -> Flow:
        if self.along not in _SWAPS:
            return vector
        parts = vector.parts()
        return self.graph.vector(*(parts[axis] for axis in _SWAPS[self.along]))
