"""The exceptions that are meant for the user's eyes."""


class UserError(Exception):
    """Its text says, in plain words, what went wrong and what to do next."""


class Doubt(UserError):
    """A question, and the word for yes. Nothing was done: ask, and call again with `sure`."""

    def __init__(self, question: str, verb: str) -> None:
        super().__init__(question)
        self.verb = verb
