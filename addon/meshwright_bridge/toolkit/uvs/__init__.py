"""UV maps."""

from .unwrapping import uv_pack, uv_unwrap

__all__ = ["uv_pack", "uv_unwrap"]
