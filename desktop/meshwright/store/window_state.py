"""How the window was left."""

from contextlib import suppress

from meshwright.core.errors import UserError
from meshwright.store import documents
from meshwright_bridge.api.files import home


class WindowState(documents.Document):
    welcomed: bool = False
    compact: bool = False
    draft: str = ""
    """The message that was being typed."""
    places: dict[str, str] = {}  # noqa: RUF012
    """What Qt saved of the window and its docks, in base64."""

    @classmethod
    def load(cls) -> "WindowState":
        with suppress(UserError):  # Nothing in it is worth a message.
            return documents.load(cls, home() / "window.json", set_aside=False) or cls()
        return cls()

    def save(self) -> None:
        with suppress(UserError):
            documents.save(self, home() / "window.json")
