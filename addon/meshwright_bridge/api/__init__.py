"""What the add-on and the app agree on. Standard library only: nothing here imports bpy."""

from typing import Any

Json = dict[str, Any]

PROTOCOL = 5
