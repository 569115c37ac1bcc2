"""Drift: whether the new rows resemble the ones that the model learnt from."""

from reportgen.assessment.checks.monitoring import which_rows
from reportgen.language.messages import listed
from reportgen.language.numbers import COUNT, PERCENT, THREE_PLACES, TWO_PLACES, UNDEFINED, WHOLE_PERCENT
from reportgen.metrics.drift import SHIFTED_ABOVE, STABLE_BELOW
from reportgen.report.document import (
    Axis,
    BarChart,
    Block,
    ColumnChart,
    ReportTable,
    Row,
    Section,
    Series,
    Tone,
    Vector,
)
from reportgen.report.parts.context import Context, shared
from reportgen.report.sheets.quality import checks_table
from reportgen.results import SCORE, Drift
from reportgen.utils.text import clip, count

_MOST_BARS = 16
_STATUSES: dict[str, tuple[str, Tone]] = {
    "shifted": ("Shifted", "warn"),
    "moved": ("Watch", "info"),
    "stable": ("Stable", "good"),
    "too few": ("Too few", "quiet"),
}


def section(context: Context) -> Section | None:
    if context.scored is None:
        return None
    drifts = context.scored.drift
    ordered = [drifts[0], *sorted(drifts[1:], key=lambda drift: -drift.psi)]
    judgeable = drifts[0].status != "too few"
    blocks: list[Block] = [_table(context, ordered, judgeable)]
    workings = [_score_shares(context)]
    if judgeable:
        top = ordered[:_MOST_BARS]
        names = Vector("Variable", [clip(_name(context, drift), 40) for drift in top])
        psi = Vector("Shift (PSI)", [drift.psi for drift in top], TWO_PLACES)
        workings.append(ReportTable("Shift by variable", [names, psi]))
        alt = f"The shift of each variable since training. {_finding(context, ordered, judgeable)}"
        axis = Axis(
            f"Shift (PSI): over {SHIFTED_ABOVE} is large",
            TWO_PLACES,
            0,
            None if max(psi.values) > 0.3 else 0.3,
        )
        bars = BarChart(
            "How far each has shifted", alt, Axis("Variable"), axis, (Series("Shift", names, psi, "bar"),)
        )
        blocks.insert(0, Row([bars, score_chart(context)]))
        blocks += [_shares(context, drift) for drift in ordered[1:4] if drift.status != "stable"]
    if context.figures.judged is None:
        blocks.append(checks_table(context))
    return Section(
        name="Drift",
        about=f"Whether the {context.cases} have changed",
        finding=_finding(context, ordered, judgeable),
        guide=(
            "The population stability index (PSI) compares the mix of values now with the mix in training. "
            f"Under {STABLE_BELOW} is stable; over {SHIFTED_ABOVE} has shifted, unless chance can explain it. "
            f"{which_rows(context.scored)}"
        ).strip(),
        blocks=blocks,
        workings=workings,
    )


def _name(context: Context, drift: Drift) -> str:
    return "The score" if drift.variable == SCORE else context.label(drift.variable)


def _finding(context: Context, ordered: list[Drift], judgeable: bool) -> str:
    assert context.scored
    compared = context.scored.drift_rows
    is_part = compared.rows < context.figures.rows.new
    if not judgeable:
        return f"With {count(compared.rows, 'new row' if is_part else 'row')}, there are too few to judge a shift by."
    new = "new " if is_part else ""
    for status, verb in (("shifted", "shifted"), ("moved", "moved a little")):
        if names := [
            _name(context, drift).replace("The score", "the score")
            for drift in ordered
            if drift.status == status
        ]:
            return f"The {new}{context.cases} have {verb} in {listed(names, 4)}."
    if compared.which == "built":
        return f"None of these {context.cases} is new to the model."
    if compared.which == "unknown":
        return f"Taken together, these {context.cases} look like the ones that the model learnt from."
    return f"The new {context.cases} look like the ones that the model learnt from."


def _table(context: Context, ordered: list[Drift], judgeable: bool) -> ReportTable:
    statuses = [_STATUSES[drift.status] for drift in ordered]
    counts = {
        "Rare or new": "unseen",
        "Blank": "blanks",
        "Not a number": "unreadable",
        "Out of range": "out_of_range",
        "A code, such as 999": "codes",
    }
    columns = [
        Vector("Status", [word for word, _ in statuses]),
        Vector("Variable", [_name(context, drift) for drift in ordered]),
        Vector("Shift (PSI)", [drift.psi if judgeable else UNDEFINED for drift in ordered], THREE_PLACES),
        *(
            Vector(h, [None, *(getattr(drift, key) for drift in ordered[1:])], COUNT)
            for h, key in counts.items()
        ),
    ]
    note = "The last five columns count rows. They are scored all the same."
    return ReportTable(
        "Each variable", columns, note, tones={at: tone for at, (_, tone) in enumerate(statuses)}
    )


def _shares(context: Context, drift: Drift, labels: list[str] | None = None) -> ReportTable:
    groups = [
        group for group in zip(labels or drift.groups, drift.then, drift.now, strict=True) if any(group[1:])
    ]
    columns = [
        Vector("Value", [clip(label) for label, _, _ in groups]),
        Vector("In training", [then for _, then, _ in groups], PERCENT),
        Vector("Now", [now for _, _, now in groups], PERCENT),
    ]
    return ReportTable(f"{_name(context, drift)}, then and now", columns)


@shared
def _score_shares(context: Context) -> ReportTable:
    assert context.run.model and context.scored
    starts = [f"{100 * edge:.3g}%" for edge in (0, *context.run.model.score_cuts)]
    return _shares(context, context.scored.drift[0], starts)


def score_chart(context: Context) -> ColumnChart:
    assert context.scored
    bands, then, now = _score_shares(context).columns
    return ColumnChart(
        "How the scores are spread, in training and now",
        f"The share in each band of score, in training and now. PSI is {context.scored.drift[0].psi:.2f}.",
        Axis("Band of score, by where it starts"),
        Axis(f"Share of {context.cases}", WHOLE_PERCENT, 0),
        (Series("In training", bands, then, "bar", "context"), Series("Now", bands, now, "bar")),
    )
