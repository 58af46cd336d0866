"""The bench's tasks: loading them, and judging a measured scene against one."""

import math
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from meshwright.core.errors import UserError
from meshwright.core.paths import RESOURCES
from meshwright_bridge.api import Json

TASKS = RESOURCES / "tasks"


class Check(BaseModel, extra="forbid", frozen=True):
    wants: str
    fact: str
    min: float = -math.inf
    max: float = math.inf
    every_slice: tuple[float, float] | None = None
    some_slice: tuple[float, float] | None = None
    """Between two heights, as fractions of the model's. With either, `fact` is one of a slice's."""

    def failure(self, facts: Json) -> str | None:
        band = self.every_slice or self.some_slice
        sources = [each for each in facts["slices"] if band[0] <= each["height"] <= band[1]] if band else [facts]
        values = [source[self.fact] for source in sources if self.fact in source]
        if not values:
            raise UserError(f"The check for {self.wants} needs {self.fact!r}, which is not measured there.")
        telling = (min if self.some_slice else max)(values, key=self._miss)
        if self._miss(telling) <= 0:
            return None
        return (
            f"Wanted {self.wants}, but {'a slice’s ' if band else ''}{self.fact} is {telling:.4g} ({self._bounds()})."
        )

    def _miss(self, value: float) -> float:
        return max(self.min - value, value - self.max)

    def _bounds(self) -> str:
        if self.min == self.max:
            return f"should be {self.min:g}"
        ends = (("at least", self.min), ("at most", self.max))
        return "should be " + " and ".join(f"{words} {end:g}" for words, end in ends if math.isfinite(end))


class Task(BaseModel, extra="forbid", frozen=True):
    name: str = Field(pattern=r"^[a-z0-9_]+$")
    level: Literal[1, 2, 3, 4]
    tags: tuple[str, ...]
    prompt: str
    setup: str = ""
    keep: tuple[str, ...] = ()
    """Objects of the set-up that must stay as they are. The checks are about everything else."""
    checks: tuple[Check, ...] = Field(min_length=1)

    def judge(self, before: Json, after: Json) -> list[str]:
        """What is wrong, in plain words, given the answers to `MeasureShape`."""
        facts = after["facts"]
        failures = [check.failure(facts) for check in self.checks] if facts else ["There is no model to measure."]
        return [*filter(None, failures), *self._disturbances(before["objects"], after["objects"])]

    def _disturbances(self, before: Json, after: Json) -> Iterator[str]:
        for name in self.keep:
            if name not in before:
                raise UserError(f"The task {self.name} keeps {name!r}, which its set-up does not make.")
            if name not in after:
                yield f"{name!r} should have been left alone, but was removed or renamed."
            elif changed := [aspect for aspect, digest in before[name].items() if after[name][aspect] != digest]:
                yield f"{name!r} should have been left alone, but its {' and '.join(changed)} changed."


def load_tasks(levels: Sequence[int] = (), tags: Sequence[str] = ()) -> list[Task]:
    """Easiest first. A task's name counts as one of its tags."""
    tasks = sorted(map(_load, TASKS.glob("*.toml")), key=lambda task: (task.level, task.name))
    known, names = sorted({tag for task in tasks for tag in task.tags}), sorted(task.name for task in tasks)
    if unknown := [tag for tag in tags if tag not in known + names]:
        raise UserError(
            f"No task has the tag or name {', '.join(map(repr, unknown))}.\n"
            f"Tags: {', '.join(known)}.\nNames: {', '.join(names)}."
        )
    chosen = [
        task
        for task in tasks
        if (not levels or task.level in levels) and (not tags or {task.name, *task.tags}.intersection(tags))
    ]
    if not chosen:
        raise UserError("No task on those levels has one of those tags.")
    return chosen


def _load(path: Path) -> Task:
    try:
        return Task.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError) as error:
        raise UserError(f"{path} is not a valid task: {error}") from None
