"""One line of figures for each run. It stays on this computer, and holds nothing that was said."""

import time
from contextlib import suppress

from pydantic import BaseModel, Field

from meshwright.core.tools import Usage
from meshwright_bridge.api.files import home


class Metrics(BaseModel):
    started: float = Field(default_factory=time.time)
    model: str = ""
    prompt_version: str = ""
    verified: bool = False
    outcome: str = ""
    criteria: int = 0
    criteria_passed: int = 0
    model_calls: int = 0
    tool_calls: int = 0
    tool_failures: int = 0
    schema_failures: int = 0
    repairs: int = 0
    replans: int = 0
    tool_seconds: float = 0
    total_seconds: float = 0
    tokens: Usage = Usage()

    def append(self) -> None:
        with suppress(OSError), (home() / "metrics.jsonl").open("ab") as file:  # Not worth failing a run for.
            file.write(self.model_dump_json().encode() + b"\n")
