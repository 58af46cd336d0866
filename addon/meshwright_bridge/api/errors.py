"""The ways a request can fail, as they travel on the wire."""

from enum import StrEnum


class Code(StrEnum):
    BAD_REQUEST = "bad_request"
    UNAUTHORIZED = "unauthorized"
    FAILED = "failed"
    EMPTY = "empty"
    BUSY = "busy"
    DENIED = "denied"
    CANCELLED = "cancelled"
    TIMEOUT = "timeout"
    DISCONNECTED = "disconnected"


class BridgeError(Exception):
    """A failure whose message is fit to show to the user or the model."""

    def __init__(self, message: str, code: Code = Code.FAILED) -> None:
        super().__init__(message)
        self.code = code
