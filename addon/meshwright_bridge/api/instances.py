"""Discovery files: each running bridge announces its port and token in one."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from . import PROTOCOL
from .files import home, write_atomically
from .schema import parse

Kind = Literal["window", "headless", "engine"]


@dataclass(frozen=True)
class Instance:
    id: str
    kind: Kind
    pid: int
    port: int
    token: str = field(repr=False)
    blender_version: str
    file: str
    document: str
    """Changes when another scene is loaded, and stays through Save As and a restore."""
    started: float
    protocol: int = PROTOCOL
    addon_version: str = ""

    @property
    def file_name(self) -> str:
        return Path(self.file).name or "Untitled"

    @property
    def path(self) -> Path:
        return instances_folder() / f"{self.id}.json"

    def announce(self) -> None:
        write_atomically(self.path, json.dumps(asdict(self)).encode(), durable=False)

    @staticmethod
    def read(path: Path) -> "Instance":
        return parse(Instance, json.loads(path.read_bytes()), ignore_unknown=True)


def instances_folder() -> Path:
    return home() / "instances"
