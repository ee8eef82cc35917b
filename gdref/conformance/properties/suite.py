"""Try every claim on an implementation."""

from dataclasses import dataclass, replace

from ...errors import InvalidInput
from ..case import Case
from ..cases.gentle import gentle_cases
from ..cases.published import TABLES
from ..cases.tables import as_run, made_up
from ..expected.comparison import Subject
from ..failure import Failure, Kind, Unsupported, Unusable
from ..protocol import ARGUMENTS, HISTORY, NO_OPERATION
from ..settings import Declaration, Plan
from . import basic, black_box, exact
from .claim import Claim, claims_in
from .search import first_failure

PASSED, FAILED, NOT_CHECKED, ERROR = "passed", "failed", "not checked", "error"
EVERY_CLAIM = claims_in(basic) + claims_in(black_box) + claims_in(exact)
MOST_WAITS = 2  # give up if this many operations hang before any has replied


@dataclass(frozen=True)
class Result:
    claim: Claim
    operation: str = ""  # the operation that was tested, or empty if none was
    failure: Failure | None = None
    obstacle: str = ""  # why it was not tried
    waits_for: str = ""  # the failed clause that it was skipped for, if any

    @property
    def status(self) -> str:
        if self.failure:
            return ERROR if self.failure.kind is Kind.NO_VERDICT else FAILED
        return PASSED if self.operation else NOT_CHECKED


@dataclass(frozen=True)
class Offer:
    operations: list[str]
    stuck: dict[str, Failure]  # operations that hang, flood or cannot load on the simplest request


def claims_under(declared: Declaration) -> list[Claim]:
    return [claim for claim in EVERY_CLAIM if claim.is_listed(declared)]


def clauses_under(declared: Declaration) -> list[str]:
    return list(dict.fromkeys(claim.clause for claim in claims_under(declared)))


def operations_under(declared: Declaration) -> list[str]:
    needed = {name for claim in claims_under(declared) for name in claim.operations}
    return [name for name in ARGUMENTS if name in needed]


def validate(plan: Plan) -> None:
    clauses = list(dict.fromkeys(claim.clause for claim in EVERY_CLAIM))
    for flag, given, usable, known in [
        ("--only", plan.only, clauses_under(plan.declared), clauses),
        ("--skip", plan.skip, clauses, clauses),
        ("--require", plan.require, operations_under(plan.declared), list(ARGUMENTS)),
    ]:
        for name in given:
            if name not in usable:
                why = " under these declarations" if name in known else ""
                raise InvalidInput(f"{flag} takes one of {', '.join(usable)}{why}, not {name!r}")


def simplest_case(operation: str, declared: Declaration) -> Case:
    if operation == "fit":
        return next(gentle_cases(declared))
    case = made_up(operation, TABLES["uncentred"], declared).from_zero()
    # Ask for a history longer than any other operation's reply, so that the two cannot be confused.
    return as_run(case, declared, steps=(case.m + 1) * case.n + 2 if operation == HISTORY else 1)


def survey(subject: Subject, plan: Plan) -> Offer:
    """Find out which operations are offered, by asking for each once."""
    operations = [name for name in operations_under(subject.declared) if name != HISTORY]
    problems: dict[str, Failure] = {}
    stuck: dict[str, Failure] = {}
    for asked, operation in enumerate(operations, start=1):
        try:
            subject.ask(simplest_case(operation, subject.declared))
        except Failure as failure:
            problems[operation] = failure
            if failure.is_stuck:
                stuck[operation] = failure
        without_reply = [
            f for f in problems.values() if f.kind not in (Kind.ERROR, Kind.NO_VERDICT)
        ]
        if len(without_reply) == asked and (asked == len(operations) or len(stuck) == MOST_WAITS):
            first = without_reply[0]
            raise Unusable(
                f"no valid reply. {first.kind.value.capitalize()}: {first.message}\n"
                f"The request was: {first.case.request}"
            )
    offered = [name for name in operations if not isinstance(problems.get(name), Unsupported)]
    if offers_history(subject, stuck):
        offered.append(HISTORY)
    require_enough(offered, plan)
    return Offer(operations=offered, stuck=stuck)


def offers_history(subject: Subject, stuck: dict[str, Failure]) -> bool:
    """Whether it offers `cost_history`.

    A program that does not know this operation may crash, or treat it as another one. So a bad
    reply counts only if the program replies `unsupported` to a made-up operation.
    """
    case = simplest_case(HISTORY, subject.declared)
    try:
        if len(subject.ask(case)) >= case.steps:
            return True
    except Unsupported:
        return False
    except Failure as failure:
        if failure.is_stuck:
            stuck[HISTORY] = failure
    try:
        subject.ask(replace(case, operation=NO_OPERATION))
    except Failure as failure:
        return isinstance(failure, Unsupported)
    return False


def require_enough(offered: list[str], plan: Plan) -> None:
    if plan.declared.tolerance and "fit" not in offered:
        raise Unusable("a tolerance is for the operation fit(xs, ys), which it does not offer")
    if missing := [name for name in plan.require if name not in offered]:
        raise Unusable(f"it does not offer {' or '.join(missing)}, which is required")
    if not offered:
        operations = ", ".join(operations_under(plan.declared))
        raise Unusable(
            f"it offers none of the operations: {operations}. For fit(xs, ys), give --tolerance"
        )


def try_claims(subject: Subject, plan: Plan, offer: Offer) -> list[Result]:
    """A result for each claim and each offered operation that it is about."""
    results: list[Result] = []
    for claim in claims_under(subject.declared):
        if obstacle := obstacle_to(claim, plan, offer):
            results.append(Result(claim, obstacle=obstacle))
            continue
        for operation in filter(offer.operations.__contains__, claim.operations):
            stuck = offer.stuck.get(operation)
            # Report once that an operation cannot load, even if an earlier clause has failed.
            is_unloaded = stuck and stuck.kind is Kind.NO_VERDICT
            must_say_so = is_unloaded and not any(result.failure is stuck for result in results)
            cause = failed_before(claim, operation, results)
            if cause and not must_say_so:
                results.append(Result(claim, obstacle=f"needs {cause} to pass", waits_for=cause))
            else:
                failure = stuck or first_failure(subject, claim, operation, plan.seed)
                results.append(Result(claim, operation=operation, failure=failure))
    return results


def failed_before(claim: Claim, operation: str, results: list[Result]) -> str:
    """The failed clause, if any, that would make this claim fail for the same reason."""
    used = [operation, *claim.also_needs, *claim.builds_on]
    for result in results:
        is_related = claim.is_exact or result.operation in used
        if result.failure and is_related and result.claim.clause in claim.after:
            return result.claim.clause
    return ""


def obstacle_to(claim: Claim, plan: Plan, offer: Offer) -> str:
    if plan.only and claim.clause not in plan.only:
        return "left out by --only"
    if claim.clause in plan.skip:
        return "left out by --skip"
    missing = [name for name in claim.also_needs if name not in offer.operations]
    if not any(name in offer.operations for name in claim.operations):
        missing.insert(0, " or ".join(claim.operations))
    if missing:
        return f"needs {' and '.join(missing)}"
    if claim.is_about_descent and plan.declared.update != "simultaneous":
        return "is about gradient descent only"
    return ""
