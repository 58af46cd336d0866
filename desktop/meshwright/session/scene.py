"""The scene as the window shows it: an outline, one object's details and a picture."""

from meshwright.session.connection import Connection
from meshwright.session.inspection import Inspection
from meshwright.session.outline import Outline
from meshwright.session.preview import PreviewFeed


class SceneView:
    def __init__(self, connection: Connection) -> None:
        self.outline = Outline(connection)
        self.inspection = Inspection(connection, self.outline)
        self.preview = PreviewFeed(connection)
