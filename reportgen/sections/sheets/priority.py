"""Priority list: the cases that have no outcome yet, best first."""

from reportgen.document import Column, Section, Table
from reportgen.formats import COUNT, GENERAL, PERCENT, ROW_NUMBER
from reportgen.formula.functions import IF, shown, words
from reportgen.sections.parts.context import Context
from reportgen.sections.parts.live_plan import live_plan
from reportgen.text import clip, count


def section(context: Context) -> Section | None:
    priorities, scored = context.run.priorities, context.run.scored
    if context.settings.no_rows or not priorities.out_of:
        return None
    rows, plan = priorities.rows, live_plan(context)
    best = IF(
        IF(plan.has_money, plan.best > plan.contacts, False),
        words("; with no limit on the budget, go on to ", shown(plan.best)),
        "",
    )
    rank = Column("Rank", list(range(1, len(rows) + 1)), COUNT)
    columns = [rank, Column("Row in the file", scored.numbers[rows].tolist(), ROW_NUMBER)]
    if context.settings.id is not None:
        columns.append(
            Column(clip(context.label(context.settings.id), 40), scored.ids.take(rows).to_pylist())
        )
    header, format = (f"Chance of {context.event}", PERCENT) if context.is_probability else ("Score", GENERAL)
    columns.append(Column(header, scored.scores[rows].tolist(), format))
    if not context.stopped:
        columns.append(Column("Within budget", IF(rank <= plan.contacts, "Yes", "No")))
    columns += map(Column, ("Main reason", "Second reason", "Third reason"), priorities.reasons)
    if any(notes := scored.notes.take(rows).to_pylist()):
        columns.append(Column("Note", [clip(note, 120) for note in notes]))
    total = count(priorities.out_of, "case")
    reasons = " Reasons are what raises a case most above the average; they are not causes." * bool(
        priorities.reasons
    )
    cut = f" These are the top {len(rows):,}; scores.csv has them all." * (len(rows) < priorities.out_of)
    return Section(
        name="Priority list",
        about=f"Whom to {context.action} first, and why",
        finding=context.unless_stopped(
            words(
                f"Of {total} with no outcome yet, the plan covers the first ",
                shown(plan.contacts),
                best,
                ".",
            )
        ),
        guide=f"Start at the top.{reasons}{cut}",
        tip="Set the number or the budget on the Plan sheet.",
        blocks=[Table("", columns)],
        only="workbook",
    )
