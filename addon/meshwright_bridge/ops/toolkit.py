"""A toolkit operation as a call of its own. It runs as a script does: guarded, in English, and stoppable."""

from typing import TYPE_CHECKING

from ..link.call import Outcome, Reply
from ..toolkit import running
from .script import run_guarded
from .services import Job

if TYPE_CHECKING:
    from ..api.toolkit.base import Tool


def perform(operation: "Tool", job: Job) -> Outcome:
    if in_worker := running.handler_of(operation, "_in_worker"):
        outcome: Outcome = in_worker(operation, job)
        return outcome
    return Reply(run_guarded(lambda _variables: running.run(operation), "", job))
