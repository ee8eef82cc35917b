"""The report of `gdref fit`, for programs. It is also the saved model."""

from ...host.text import to_json
from ..model.predictions import Predicted
from ..model.saved import inputs_json, inputs_of
from ..table.reader import Table
from ..table.source import Skipped
from .measures import distance
from .outcome import Outcome, best_of, runs_in
from .redundancy import redundancies


def as_json(table: Table, outcomes: list[Outcome], asked: Predicted | None) -> str:
    outcome = best_of(outcomes)
    answers = asked.answers(outcome.point) if asked else []
    predictions = {
        "predictions": [y for _, _, y in answers] if asked else None,
        "prediction_lines": [line for line, _, _ in answers] if asked else None,
        "prediction_skipped": skipped_json(asked.table.skipped) if asked else None,
    }
    model = inputs_json(inputs_of(table)) | table_json(table) | line_json(table, outcome)
    runs = {"runs": runs_json(outcomes)} if len(outcomes) > 1 else {}
    return to_json(model | run_json(outcome) | runs | predictions)


def table_json(table: Table) -> dict[str, object]:
    *features, target = (column.name for column in table.used)
    header = table.source.header
    return {
        "target": target,
        "features": features,
        "left_out": [column.name for column in table.unused],
        "rows": table.rows,
        "dropped": table.skipped.dropped,
        "header": header.line if header else None,
        "skipped": skipped_json(table.skipped),
        "days_since": table.origins(),
    }


def skipped_json(skipped: Skipped) -> list[dict[str, object]]:
    return [{"reason": reason, "lines": lines} for reason, lines in skipped.by_reason()]


def line_json(table: Table, outcome: Outcome) -> dict[str, object]:
    names = [column.name for column in table.used]
    redundant = redundancies(outcome.gram, outcome.has_intercept)
    near = [found for found in redundant if not found.is_exact]
    cost, r_squared = outcome.scores(outcome.point)
    return {
        "w": outcome.point[:-1],
        "b": outcome.point[-1],
        "intercept": outcome.has_intercept,
        "dependent": [names[j] for j in outcome.closed_form.dependent],
        "nearly_dependent": {names[j]: [names[k] for k in sources] for j, sources, _ in near},
        "cost": cost,
        "r_squared": r_squared,
    }


def run_json(outcome: Outcome) -> dict[str, object]:
    best, run = outcome.closed_form, outcome.run
    least_cost, _ = outcome.scores(outcome.best_point)
    return {
        "method": outcome.method,
        "convention": outcome.convention,
        "update": run.update if run else "simultaneous",
        "scale": run.scale if run and outcome.method == "descend" else None,
        "alpha": run.alpha if run else None,
        "steps": run.steps if run else None,
        "status": run.status if run else None,
        "distance": distance(outcome.gram, outcome.point, outcome.best_point) if run else None,
        "closed_form": {"w": best.w, "b": best.b, "cost": least_cost},
    }


def runs_json(outcomes: list[Outcome]) -> list[dict[str, object]]:
    return [
        {
            "alpha": run.alpha,
            "update": run.update,
            "w": outcome.point[:-1],
            "b": outcome.point[-1],
            "cost": outcome.cost,
            "steps": run.steps,
            "status": run.status,
        }
        for outcome, run in runs_in(outcomes)
    ]
