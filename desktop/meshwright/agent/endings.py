"""Every way in which a run can end."""

from enum import StrEnum

from meshwright.core.text import tr_later


class Ending(StrEnum):
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"
    STEP_LIMIT = "step_limit"
    TOKEN_LIMIT = "token_limit"
    REPEATING = "repeating"
    BAD_ARGUMENTS = "bad_arguments"
    CUT_OFF = "cut_off"
    TOO_LONG = "too_long"
    REFUSED = "refused"
    NO_PLAN = "no_plan"
    UNVERIFIED = "unverified"


class Ended(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


EXPLANATIONS = {
    Ending.STEP_LIMIT: tr_later("This turn reached its limit of steps. Say “carry on” to continue."),
    Ending.TOKEN_LIMIT: tr_later("This turn reached its limit of tokens. Say “carry on” to continue."),
    Ending.REPEATING: tr_later("The model kept repeating one step, so the turn was ended. Try asking in another way."),
    Ending.BAD_ARGUMENTS: tr_later(
        "The model called a tool wrongly twice in a row. Try again, or choose another model."
    ),
    Ending.CUT_OFF: tr_later("The reply was cut off, and its unfinished step was not run. Say “carry on” to continue."),
    Ending.TOO_LONG: tr_later(
        "The reply was too long, and its unfinished step was not run. Ask for one part at a time."
    ),
    Ending.REFUSED: tr_later("The model declined this request. Try asking in another way."),
    Ending.NO_PLAN: tr_later("The model gave no usable plan. Try again, or switch Verify off."),
    Ending.UNVERIFIED: tr_later("Not every check has passed. The work so far is kept: say what to do about the rest."),
}
