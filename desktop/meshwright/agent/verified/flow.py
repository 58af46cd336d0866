"""The steps of a verified run, and the route between them. Each role is sent only what it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from meshwright.agent import history
from meshwright.agent.conversation import Conversation
from meshwright.agent.endings import Ended, Ending
from meshwright.agent.loop import Agent
from meshwright.agent.verified.judge import judge
from meshwright.agent.verified.plan import Criterion, Plan, Repair, Review
from meshwright.agent.verified.roles import A, Unusable, consult
from meshwright.core.prompts import as_json, prompt
from meshwright.core.text import tr
from meshwright.core.tools import Picture
from meshwright.store.chats import Check, Checklist, Entry, Step
from meshwright.store.metrics import Metrics
from meshwright_bridge.api import Json


class Observer(Protocol):
    """It gathers facts with no model."""

    async def overview(self) -> Json: ...

    async def measure(self, criterion: Criterion) -> Json: ...

    async def pictures(self) -> list[Picture]: ...


@dataclass
class Verifier:
    executor: Agent
    observer: Observer
    metrics: Metrics
    max_replans: int
    add: Callable[[Entry], None]
    show: Callable[[Entry], None]

    async def run(self, conversation: Conversation, briefing: list[Json]) -> None:
        """`briefing` is the request, with what the planner must know to understand it."""
        turn = conversation.turn
        plan = await self._consult("planner", briefing, Plan)
        checks = [Check(text=each.text, by_code=each.kind != "visual") for each in plan.criteria]
        self.add(planned := Checklist(title=plan.goal, steps=plan.steps, checks=checks))
        turn.messages[0]["content"].append(
            history.text_block(prompt("execute", plan=as_json(plan.model_dump(exclude_defaults=True))))
        )
        await self.executor.run(conversation)
        if not plan.criteria and any(isinstance(entry, Step) and entry.changes for entry in turn.entries):
            changed = Criterion(text=tr("Nothing floats, sinks or is broken"), kind="sound")
            plan.criteria.append(changed)  # No edit may count as verified with no check at all.
        self.metrics.criteria = len(plan.criteria)
        while plan.criteria:
            planned.checks = await self._check(plan, conversation)
            self.show(planned)
            self.metrics.criteria_passed = sum(check.state == "passed" for check in planned.checks)
            if self.metrics.criteria_passed == len(plan.criteria):
                return
            # A reviewer's own lapse is a failure, but no reason to change the scene.
            pairs = zip(plan.criteria, planned.checks, strict=True)
            failures = [
                each.model_dump(exclude_defaults=True) | {"found": check.evidence}
                for each, check in pairs
                if check.state == "failed"
            ]
            if not failures or self.metrics.replans == self.max_replans:
                raise Ended(Ending.UNVERIFIED)
            self.metrics.replans += 1
            facts = {"goal": plan.goal, "failed": failures, "scene": await self.observer.overview()}
            repair = await self._consult("replanner", [history.text_block(as_json(facts))], Repair)
            self.add(Checklist(title=tr("Mending what failed"), steps=repair.steps))
            turn.messages.append(
                history.from_user(prompt("mend", failed=as_json(failures), steps=as_json(repair.steps)))
            )
            await self.executor.run(conversation)

    async def _consult(self, role: str, blocks: list[Json], kind: type[A]) -> A:
        try:
            return await consult(self.executor.model, role, blocks, kind, self.metrics)
        except Unusable:
            raise Ended(Ending.NO_PLAN if kind is Plan else Ending.UNVERIFIED) from None

    async def _check(self, plan: Plan, conversation: Conversation) -> list[Check]:
        """All of them each time, since mending one can break another."""
        checks = [Check(text=each.text, by_code=each.kind != "visual") for each in plan.criteria]
        self.add(results := Checklist(title=tr("Checking the result"), checks=checks))
        for criterion, check in zip(plan.criteria, checks, strict=True):
            if check.by_code:
                facts = await self.observer.measure(criterion)
                passed, check.evidence = judge(criterion, facts)
                check.state = "passed" if passed else "failed"
                if passed and facts["not_checked"]:
                    skipped = "; ".join(facts["not_checked"][:3])
                    check.state, check.evidence = "unproven", tr("Not checked: {what}.").format(what=skipped)
                self.show(results)
        if by_eye := [check for check in checks if not check.by_code]:
            await self._review(by_eye, conversation)
        passed_count = sum(check.state == "passed" for check in checks)
        results.title = tr("Checks passed: {passed} of {count}").format(passed=passed_count, count=len(checks))
        self.show(results)
        return checks

    async def _review(self, checks: list[Check], conversation: Conversation) -> None:
        """It is not told what the executor did or claims."""
        turn, numbered = conversation.turn, dict(enumerate(checks, 1))
        facts = {
            "request": turn.prompt,
            "reference_pictures": len(turn.pictures),
            "criteria": {number: check.text for number, check in numbered.items()},
            "scene": await self.observer.overview(),
        }
        if not (views := await self.observer.pictures()):
            for check in checks:
                check.state, check.evidence = "unproven", tr("No picture could be made for the reviewer.")
            return
        pictures = map(history.picture_block, [*turn.pictures, *views])
        try:
            review = await consult(
                self.executor.model, "reviewer", [*pictures, history.text_block(as_json(facts))], Review, self.metrics
            )
            verdicts, lapse = review.verdicts, tr("The reviewer skipped this.")
        except Unusable:
            verdicts, lapse = [], tr("The reviewer's reply could not be read.")
        for number, check in numbered.items():
            verdict = min(
                (each for each in verdicts if each.number == number), key=lambda each: each.passed, default=None
            )
            if verdict is None:
                check.state, check.evidence = "unproven", lapse
            elif verdict.passed and not verdict.evidence.strip():
                check.state, check.evidence = "unproven", tr("The reviewer passed this with no evidence.")
            else:
                check.state, check.evidence = "passed" if verdict.passed else "failed", verdict.evidence
