"""Writing a graph as arithmetic: `graph("TexNoise", Scale=4) * 2 + 1` adds three linked nodes."""

from dataclasses import dataclass
from typing import Any

from ...api.toolkit.nodes import Socket
from ..common.rna import set_property
from .graph import add_node, feed, in_use, input_of, output_of
from .groups import expose


class Sketch:
    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def __call__(self, kind: str, *values: Any, **named: Any) -> "Flow":
        """Inputs go by position or by a capitalised name, and settings by their own. Gives the first output."""
        node = add_node(self.tree, kind)
        for name in filter(str.islower, named):
            set_property(node, name, named[name])
        inputs = {str(place): value for place, value in enumerate(values)} | named
        for name, value in inputs.items():
            if not name.islower():
                feed(input_of(node, name), value.socket if isinstance(value, Flow) else value)
        return Flow(self, in_use(node.outputs)[0])

    def input(self, name: str, kind: Any, default: Any = None, *limits: float) -> "Flow":
        socket = expose(self.tree, Socket(name, kind, default, *limits))
        return self.given(socket.identifier)

    def given(self, name: str) -> "Flow":
        return Flow(self, output_of(self._only("GROUP_INPUT"), name))

    def give(self, name: str, flow: "Flow") -> None:
        feed(input_of(self._only("GROUP_OUTPUT"), name), flow.socket)

    def math(self, operation: str, *values: Any) -> "Flow":
        return self("VectorMath" if any(map(_is_vector, values)) else "Math", *values, operation=operation)

    def vector(self, *parts: Any) -> "Flow":
        return self("CombineXYZ", *parts)

    def _only(self, kind: str) -> Any:
        return next(node for node in self.tree.nodes if node.type == kind)


@dataclass(frozen=True)
class Flow:
    """An output. Indexing gives another of the same node."""

    graph: Sketch
    socket: Any

    def __getitem__(self, name: str) -> "Flow":
        return Flow(self.graph, output_of(self.socket.node, name))

    def __add__(self, other: Any) -> "Flow":
        return self.math("ADD", other)

    def __sub__(self, other: Any) -> "Flow":
        return self.math("SUBTRACT", other)

    def __rsub__(self, other: Any) -> "Flow":
        return self.graph.math("SUBTRACT", other, self)

    def __mul__(self, other: Any) -> "Flow":
        return self.math("MULTIPLY", other)

    def __truediv__(self, other: Any) -> "Flow":
        return self.math("DIVIDE", other)

    def __mod__(self, other: Any) -> "Flow":
        return self.math("FLOORED_MODULO", other)

    def __gt__(self, other: Any) -> "Flow":
        return self.math("GREATER_THAN", other)

    def __lt__(self, other: Any) -> "Flow":
        return self.math("LESS_THAN", other)

    def math(self, operation: str, *others: Any) -> "Flow":
        return self.graph.math(operation, self, *others)

    def parts(self) -> list["Flow"]:
        split = self.graph("SeparateXYZ", self)
        return [split[axis] for axis in "XYZ"]

    def step(self, start: Any, end: Any) -> "Flow":
        """Goes smoothly from 0 at `start` to 1 at `end`."""
        return self.graph("MapRange", self, start, end, interpolation_type="SMOOTHSTEP")

    def mix(self, at_zero: Any, at_one: Any) -> "Flow":
        is_colour = any(isinstance(each, str) or _type_of(each) == "RGBA" for each in (at_zero, at_one))
        kind = "RGBA" if is_colour else "VECTOR" if _is_vector(at_zero) or _is_vector(at_one) else "FLOAT"
        return self.graph("Mix", self, at_zero, at_one, data_type=kind)


def _type_of(value: Any) -> str:
    return value.socket.type if isinstance(value, Flow) else ""


def _is_vector(value: Any) -> bool:
    return isinstance(value, tuple) or _type_of(value) in ("VECTOR", "RGBA")
