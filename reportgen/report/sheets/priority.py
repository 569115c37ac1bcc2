"""Priority list: the cases that have no outcome yet, best first. For approvals, the riskiest first."""

from reportgen.language.numbers import COUNT, GENERAL, PERCENT, ROW_NUMBER
from reportgen.report.document import Operand, ReportTable, RowStyle, Section, Vector
from reportgen.report.formula.functions import IF, shown, words
from reportgen.report.parts.context import Context
from reportgen.report.parts.live_plan import live_plan
from reportgen.report.parts.live_strategy import live_strategy
from reportgen.results import MOST_LISTED, CallList
from reportgen.utils.text import clip

_REASONS = ("Main reason", "Second reason", "Third reason", "Fourth reason")


def section(context: Context) -> Section | None:
    listed, scored, priorities = context.run.workings.call_list, context.run.scored, context.run.priorities
    if context.settings.no_rows or not len(rows := listed.rows[:MOST_LISTED]):
        return None
    rank = Vector("Rank", list(range(1, len(rows) + 1)), COUNT)
    header, format = (f"Chance of {context.event}", PERCENT) if context.is_probability else ("Score", GENERAL)
    score = Vector(header, scored.scores[rows].tolist(), format)
    columns = [rank, *([] if context.stopped else [_what_to_do(context, rank, score)])]
    if context.settings.id is not None:
        columns.append(
            Vector(clip(context.label(context.settings.id), 40), scored.ids.take(rows).to_pylist())
        )
    columns += [Vector(clip(context.label(name), 40), texts) for name, texts in priorities.shown.items()]
    columns.append(score)
    if context.figures.plan.corrected and not context.figures.strategy:
        columns.append(Vector("Chance that the plan uses", listed.chances[: len(rows)].tolist(), PERCENT))
    if listed.values is not None:
        columns.append(Vector("Value", listed.values[: len(rows)].tolist(), context.money()))
        columns.append(
            Vector("At stake", (listed.values * listed.chances)[: len(rows)].tolist(), context.money())
        )
    if "points" in scored.more:
        columns.append(Vector("Points", scored.more["points"].take(rows).to_pylist(), COUNT))
    columns += map(Vector, _REASONS, priorities.reasons(rows, context.words.label))
    if any(notes := scored.notes.take(rows).to_pylist()):
        columns.append(Vector("Note", [clip(note, 120) for note in notes]))
    columns.append(Vector("Row in the file", scored.numbers[rows].tolist(), ROW_NUMBER))
    held = listed.groups[: len(rows)] == CallList.GROUPS.index("control")
    styles: dict[int, RowStyle] = dict.fromkeys(held.nonzero()[0].tolist(), "muted")
    guide = ["The riskiest come first." if context.figures.strategy else "Start at the top."]
    if priorities.source:
        guide.append("Reasons are what raises the chance most above the average; they are not causes.")
    if len(rows) < len(listed.rows):
        guide.append(f"These are the first {len(rows):,}; scores.csv has them all.")
    finding, tip = _finding(context)
    return Section(
        name="Decisions" if context.figures.strategy else "Priority list",
        about="Who is approved or declined, and why"
        if context.figures.strategy
        else f"Whom to {context.action} first, and why",
        finding=context.unless_stopped(finding),
        guide=" ".join(guide),
        tip=tip,
        blocks=[ReportTable("", columns, styles=styles, listing=True)],
        only="workbook",
    )


def _what_to_do(context: Context, rank: Vector, score: Vector) -> Vector:
    if context.figures.strategy:
        return Vector("Decision", IF(score >= live_strategy(context).cutoff, "Decline", "Approve"))
    header = f"{context.action.capitalize()}?"
    if context.figures.plan.control or context.figures.data.is_counted:
        groups = context.run.workings.call_list.groups[: rank.size]
        return Vector(header, [("No", "Yes", "No: control group")[group] for group in groups])
    return Vector(header, IF(rank <= live_plan(context).contacts, "Yes", "No"))


def _finding(context: Context) -> tuple[Operand, str]:
    plan = context.figures.plan
    total = f"{context.words.count(plan.list_size)} with no outcome yet"
    if context.figures.strategy:
        return (
            f"These are the {total}, each with its decision.",
            "Set the approval rate on the Strategy sheet.",
        )
    if plan.control:
        finding = (
            f"Of {total}, {context.action} the {plan.contacts:,} marked Yes. Leave the control group alone."
        )
        return finding, "The draw is fixed: for another number, have the list made again."
    covered = shown(live_plan(context).contacts)
    return words(
        f"Of {total}, the plan covers the first ", covered, "."
    ), "Set the number or the budget on the Plan sheet."
