"""Check a program: start it, test it, and then end it and every process that it started."""

from collections.abc import Callable
from contextlib import closing

from .case import Case
from .settings import Plan
from .subjects.process_tree import orderly_exit
from .subjects.program import Program, Target
from .verdict import Verdict, judge


def judge_program(
    target: Target, plan: Plan, on_request: Callable[[Case], object] = lambda case: None
) -> Verdict:
    with orderly_exit(), closing(Program(target)) as program:

        def ask(case: Case) -> list[float]:
            on_request(case)
            return program.ask(case)

        return judge(ask, plan, target.timeout)
