"""`meshwright bench`: each task in an engine of its own, judged by its geometry."""

import asyncio
import json
import time
from argparse import Namespace
from dataclasses import asdict, dataclass
from pathlib import Path

from meshwright.agent.endings import Ending
from meshwright.cli.terminal import complain, plain
from meshwright.core.errors import UserError
from meshwright.core.events import on_quit_signals
from meshwright.session.bench_tasks import Task, load_tasks
from meshwright.session.connection import Wanted
from meshwright.session.models import load_sdk
from meshwright.session.results import check_writable, results_folder
from meshwright.session.session import Session
from meshwright.store.chats import Notice, Step
from meshwright.store.settings import load_settings
from meshwright_bridge.api import Json
from meshwright_bridge.api.bench_operations import MeasureShape
from meshwright_bridge.api.files import unused_path
from meshwright_bridge.api.operations import ExecuteCode
from meshwright_bridge.api.permissions import Terms

_UNHURRIED = Terms(timeout=600)
_HEADINGS = ("task", "level", "passed", "tool calls", "failed calls", "tokens", "seconds")


@dataclass(frozen=True)
class Result:
    task: str
    level: int
    passed: bool
    tool_calls: int
    failed_calls: int
    tokens: int
    seconds: float
    failures: list[str]


async def bench(options: Namespace) -> int:
    tasks = load_tasks(options.levels, options.tags)
    out = options.out or results_folder(load_settings().workspace_folder(), "bench")
    suite = _Suite(out, verify=options.verify)
    on_quit_signals(suite.stop)
    try:
        await suite.perform(tasks)
    finally:
        if suite.results:
            print(f"\n{_table(suite.results)}\n\nSaved {suite.record}")
    if suite.stopped:
        complain(f"Stopped after {len(suite.results)} of {len(tasks)} tasks.")
        return 130
    return 0 if all(result.passed for result in suite.results) else 1


class _Suite:
    def __init__(self, out: Path, *, verify: bool) -> None:
        self.results: list[Result] = []
        self.record, self.stopped = unused_path(out / "results.jsonl"), False
        self._out, self._verify = out, verify
        self._present: tuple[Session, asyncio.Task[Result | None]] | None = None

    def stop(self) -> None:
        self.stopped = True
        if self._present:
            session, attempt = self._present
            if session.run:
                session.stop()  # A turn that ends by itself still saves its work.
            else:
                attempt.cancel()

    async def perform(self, tasks: list[Task]) -> None:
        for task in tasks:
            if self.stopped:
                return
            session = Session(self._out / task.name, verify=self._verify)
            session.problem.connect(complain)
            attempt = asyncio.create_task(self._attempt(task, session))
            self._present = session, attempt
            try:
                await asyncio.wait([attempt])
                if not attempt.cancelled() and (result := attempt.result()):
                    self._note(result)
            finally:
                await session.close(work_is_saved=True)
                await session.shelf.delete(session.timeline.chat.id)

    async def _attempt(self, task: Task, session: Session) -> Result | None:
        """None if it was stopped."""
        await session.check_request(task.prompt)
        check_writable(self._out / task.name)
        session.tasks.spawn(load_sdk(session.settings))
        await session.connection.connect(Wanted(engine=True))
        if task.setup:
            await session.connection.link.call(ExecuteCode(task.setup))
        before, started = await _measure(task, session), time.monotonic()
        turn = (await session.send(task.prompt)).turn
        seconds = round(time.monotonic() - started, 1)
        if self.stopped:
            return None
        failures = [entry.text for entry in turn.entries if isinstance(entry, Notice) and entry.is_error]
        try:
            failures += task.judge(before, await _measure(task, session))
        except UserError as error:
            failures.append(f"The scene could not be judged. {error}")
        steps = [entry for entry in turn.entries if isinstance(entry, Step)]
        return Result(
            task=task.name,
            level=task.level,
            passed=turn.ending == Ending.DONE and not failures,
            tool_calls=len(steps),
            failed_calls=sum(step.state == "failed" for step in steps),
            tokens=turn.usage.input_tokens + turn.usage.output_tokens,
            seconds=seconds,
            failures=failures,
        )

    def _note(self, result: Result) -> None:
        self.results.append(result)
        verdict = f"[{'passed' if result.passed else 'failed'}] {result.task}"
        print(plain("\n    ".join([verdict, *result.failures])), flush=True)
        try:
            with self.record.open("a", encoding="utf-8") as file:
                file.write(json.dumps(asdict(result)) + "\n")
        except OSError as error:
            raise UserError(f"The results cannot be written to {self.record}: {error.strerror}.") from None


async def _measure(task: Task, session: Session) -> Json:
    await session.connection.wait_for_engine()
    reply, _ = await session.connection.link.call(MeasureShape(task.keep), _UNHURRIED)
    measured: Json = reply["result"]
    return measured


def _table(results: list[Result]) -> str:
    rows = [
        _HEADINGS,
        *((each.task, str(each.level), "yes" if each.passed else "no", *_costs([each])) for each in results),
        ("total", "", f"{sum(each.passed for each in results)}/{len(results)}", *_costs(results)),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows)


def _costs(results: list[Result]) -> tuple[str, ...]:
    return (
        str(sum(each.tool_calls for each in results)),
        str(sum(each.failed_calls for each in results)),
        f"{sum(each.tokens for each in results):,}",
        f"{sum(each.seconds for each in results):.1f}",
    )
