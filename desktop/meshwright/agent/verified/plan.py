"""What the planner, the reviewer and the replanner hand in. The descriptions are what they read."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

ColourName = Literal[
    "red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "white", "grey", "black"
]


class Criterion(BaseModel, extra="forbid"):
    text: str = Field(min_length=1, description="What must be true, for the user to read.")
    kind: Literal["count", "size", "contact", "colour", "watertight", "triangles", "sound", "visual"]
    objects: str = Field(default="*", description="Object names, with * and ? as wildcards. Children are included.")
    at_least: float | None = Field(default=None, description="For count, size in metres, and triangles.")
    at_most: float | None = None
    axis: Literal["x", "y", "z", "longest"] = Field(default="longest", description="For size.")
    touches: str = Field(default="floor", description="For contact: other names, or the floor at z = 0.")
    colour: ColourName | None = None

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.kind in ("count", "size", "triangles") and self.at_least is None and self.at_most is None:
            raise ValueError(f"a {self.kind} criterion needs at_least or at_most")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise ValueError("at_least is more than at_most")
        if self.kind == "colour" and self.colour is None:
            raise ValueError("a colour criterion needs a colour")
        return self


class Plan(BaseModel, extra="forbid"):
    """Hand in the plan."""

    goal: str = Field(min_length=1)
    steps: list[str] = Field(min_length=1, max_length=12)
    criteria: list[Criterion] = Field(max_length=20)


class Verdict(BaseModel):
    number: int
    passed: bool
    evidence: str = Field(default="", description="What in the pictures or the facts shows it.")


class Review(BaseModel):
    """Hand in a verdict on every criterion."""

    verdicts: list[Verdict]


class Repair(BaseModel, extra="forbid"):
    """Hand in the steps that mend what failed."""

    steps: list[str] = Field(min_length=1, max_length=12)
