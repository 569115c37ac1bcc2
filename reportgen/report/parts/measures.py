"""The Quality sheet's tables of measures: sample beside sample, and the scores beside simpler rules."""

from collections.abc import Callable

from reportgen.language.numbers import (
    COUNT,
    P_VALUE,
    PERCENT,
    THREE_PLACES,
    TWO_PLACES,
    UNDEFINED,
    Format,
    Value,
)
from reportgen.metrics.performance import Performance
from reportgen.report.document import ReportTable, Vector
from reportgen.report.parts.context import Context

_Reader = Callable[[Performance], float | None]


def _interval(low: float | None, high: float | None, format: Format) -> str:
    return "" if low is None else f"{format.show(low)} to {format.show(high)}"


def _calibration(key: str) -> _Reader:
    return lambda found: getattr(found.calibration, key, None)


def _rate(name: str) -> _Reader:
    return lambda found: found.rates[name].value


def measures_table(context: Context) -> ReportTable:
    figures = context.figures
    measures: dict[str, tuple[str, Format, _Reader, str]] = {
        "rows": (context.cases.capitalize(), COUNT, lambda found: found.rows, ""),
        "events": (f"With {context.event}", COUNT, lambda found: found.events, ""),
        "auc": ("AUC", THREE_PLACES, lambda found: found.auc, "Pairs put in the right order; 0.5 is chance"),
        "ks": ("KS", PERCENT, lambda found: found.ks, "The widest gap between the outcomes"),
        "sensitivity": ("Sensitivity", PERCENT, _rate("sensitivity"), "Caught, at the cutoff in use"),
        "specificity": ("Specificity", PERCENT, _rate("specificity"), "Rightly passed over, at that cutoff"),
        "precision": ("Precision", PERCENT, _rate("precision"), "Flags that are right, at that cutoff"),
        "accuracy": ("Accuracy", PERCENT, _rate("accuracy"), "All calls that are right, at that cutoff"),
    }
    if context.is_probability:
        measures |= {
            "predicted_rate": (
                "Predicted rate",
                PERCENT,
                _calibration("predicted_rate"),
                "The average score",
            ),
            "brier": (
                "Brier score",
                THREE_PLACES,
                lambda found: found.brier,
                "Average squared error; 0 is perfect",
            ),
            "intercept": (
                "Calibration intercept",
                TWO_PLACES,
                _calibration("intercept"),
                "0 is ideal; above 0, scores run low",
            ),
            "slope": (
                "Calibration slope",
                TWO_PLACES,
                _calibration("slope"),
                "1 is ideal; below 1, scores are too extreme",
            ),
            "fit": (
                "Hosmer-Lemeshow p-value",
                P_VALUE,
                _calibration("p_value"),
                "Small means the rates are off",
            ),
        }
    formats = [format for _, format, _, _ in measures.values()]

    def column(header: str, values: list[Value]) -> Vector:
        return Vector(header, [UNDEFINED if value is None else value for value in values], COUNT, formats)

    columns = [Vector("Measure", [name for name, *_ in measures.values()])]
    if context.applied:
        columns.append(
            column("When built", [getattr(context.applied.origin.baseline, key, None) for key in measures])
        )
    for sample, found in figures.performance.items():
        intervals = {name: _interval(rate.low, rate.high, PERCENT) for name, rate in found.rates.items()}
        intervals["auc"] = _interval(found.auc_low, found.auc_high, THREE_PLACES)
        columns.append(column(context.sample(sample), [read(found) for _, _, read, _ in measures.values()]))
        if len(figures.performance) <= 2 or sample == context.judged:
            columns.append(Vector("95% interval", [intervals.get(key, "") for key in measures]))
    columns.append(Vector("Meaning", [meaning for *_, meaning in measures.values()]))
    own_cutoffs = context.evaluated and context.evaluated.comparisons
    notes = [
        "Each further score is measured at its own balanced cutoff." if own_cutoffs else "",
        "The first two lines are plain counts; all others are weighted." if figures.data.is_weighted else "",
    ]
    return ReportTable("The measures", columns, " ".join(notes).strip())


def benchmark_table(context: Context) -> ReportTable:
    main, single = context.figures.main, context.built and context.built.benchmark
    commoner = context.event if main.event_rate > 0.5 else context.non_event
    accuracy, caught = (main.rates[name].value for name in ("accuracy", "sensitivity"))
    lines: list[tuple[Value, ...]] = [
        ("These scores", main.auc, _interval(main.auc_low, main.auc_high, THREE_PLACES), accuracy, caught),
        (
            f"Always guess {commoner}",
            0.5,
            "",
            max(main.event_rate, 1 - main.event_rate),
            int(main.event_rate > 0.5),
        ),
    ]
    if single:
        name = f"The best single column: {context.label(single.column)}"
        lines.insert(
            1, (name, single.auc, _interval(single.auc_low, single.auc_high, THREE_PLACES), None, None)
        )
    rules, areas, intervals, accuracies, catches = zip(*lines, strict=True)
    columns = [
        Vector("Rule", rules),
        Vector("AUC", areas, THREE_PLACES),
        Vector("95% interval", intervals),
        Vector("Accuracy", accuracies, PERCENT),
        Vector("Share caught", catches, PERCENT),
    ]
    note = f"A constant guess can be accurate and still useless: it cannot say which {context.cases} to pick."
    return ReportTable("Against simpler rules", columns, note)
