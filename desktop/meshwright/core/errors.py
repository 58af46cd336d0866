"""The one kind of exception that is meant for the user's eyes."""


class UserError(Exception):
    """Its text says, in plain words, what went wrong and what to do next."""
