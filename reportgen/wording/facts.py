"""Our facts in the reader's words. The checks, the sheets, the terminal and results.json all take them from here."""

from reportgen.intake import Source
from reportgen.language.messages import listed, tr
from reportgen.language.numbers import P_VALUE, PERCENT, money, percent, plain
from reportgen.metrics.plan import Plan
from reportgen.prepare.cases import Repeats
from reportgen.prepare.drops import Drop, Reason
from reportgen.prepare.samples import Split
from reportgen.results import ColumnProfile, Figures, FollowedUp, Scored, Shape
from reportgen.utils.text import clip, count
from reportgen.wording.words import Words

LEFT_OUT: dict[Reason, str] = {
    "target": "Outcome",
    "identifier": "Identifier",
    "constant": "Hardly varies",
    "text": "Unusable values",
    "date": "Date",
    "duplicate": "Repeats others",
    "leak": "Reveals the outcome",
    "role": "Other role",
    "excluded": "Excluded",
    "correlation": "Correlated",
    "rfe": "Among the weakest",
    "vif": "Overlaps others",
    "p-value": "No clear effect",
}
_CAUSES = {
    "outcome": "The outcome",
    "id": "Identifies a case",
    "key": "Says which rows are one case",
    "names-someone": "Identifies a case, a person or a place",
    "counts-rows": "Counts the rows",
    "masked": "Blanked out, so that only its length is left",
    "empty": "Empty",
    "same": "The same in every training row",
    "nearly-same": "Too few cases share a second value",
    "free-text": "Free text",
    "scattered": "Has {figure:,.0f} different values, none of them in enough cases",
    "mixture": "Not one quantity: it {others}",
    "date": "A date: its values will not recur",
    "follows": "Follows exactly from {others}",
    "gives-away": "Gives the outcome away: AUC {figure:.2f} alone",
    "named-after": "Named after the outcome, and has AUC {figure:.2f} alone",
    "filled-later": "Mostly blank, and {share} of its other rows have one outcome",
    "zero-until-later": "Mostly zero, and {share} of its other rows have one outcome",
    "splits": "Splits the rows into training and test",
    "period": "Gives the periods, which will not recur",
    "count": "Says how many cases each row stands for",
    "trials": "Says how many cases each row's events are out of",
    "weight": "The sampling weight",
    "score": "A score",
    "excluded": "Excluded by the analyst",
    "not-named": "Not among the variables that the analyst named",
    "unused": "Not used",
    "not-in-model": "Not in the model",
    "correlation": "Moves with {others}, which is stronger (correlation {figure:.2f})",
    "weak-alone": "Too many columns to fit together, and among the weakest alone (AUC {figure:.2f})",
    "only-blanks": "Only its blanks differ, and on a scorecard they may not gain. Fill them in, with No or 0",
    "weak-together": "Over the limit on variables, and among the weakest (moves the log-odds by {figure:.3f})",
    "vif": "Largely follows from the others (VIF {figure:,.1f})",
    "p-value": "Adds no more than chance could (p-value {p_value})",
}
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}


def describe_drop(drop: Drop) -> str:
    figure, others = drop.figure or 0, listed([clip(name) for name in drop.others], 3)
    return _CAUSES[drop.cause].format(
        figure=figure, share=percent(figure), p_value=P_VALUE.show(figure), others=others
    )


def describe_column(column: ColumnProfile) -> str:
    if isinstance(column.fate, Drop):
        return describe_drop(column.fate)
    return "; ".join(filter(None, [*_shape(column.fate), column.unit and f"in {clip(column.unit, 20)}"]))


def _shape(shape: Shape) -> list[str]:
    forms = {
        "line": "As a straight line",
        "bands": f"As {shape.groups} bands",
        "levels": f"As {count(shape.groups, 'level')}",
    }
    limits = [
        f"{side} {plain(end)}"
        for side, end in (("below", shape.floor), ("above", shape.ceiling))
        if end is not None
    ]
    return [
        forms[shape.form],
        "the rare ones are pooled" if shape.pooled else "",
        f"held flat {listed(limits)}" if limits else "",
        f"{listed(list(map(plain, shape.heaps)))} set apart as a code" if shape.heaps else "",
    ]


def describe_split(split: Split, repeats: Repeats | None) -> str:
    """It follows "The rows were split"."""
    column, together = clip(split.column or ""), ""
    if repeats:
        together = (
            f", keeping each {clip(repeats.column)} on one side"
            if repeats.column
            else ", keeping copies together"
        )
    return {
        "random": f"at random with seed {split.seed}{together}",
        "folds": f"into {split.folds} parts with seed {split.seed}, each held out in turn{together}",
        "date": f"by time: rows with {column} from {split.start} on test the model",
        "column": f"as the column {column} says",
        "none": "not at all: every row trains the model",
    }[split.method]


def describe_repeats(repeats: Repeats) -> str:
    column = clip(repeats.column or "")
    how = {
        "key": f"rows with one {column} are one case",
        "measurement": f"{column} and other measurements repeat together, so such rows are taken as one case",
        "copies": "the others are copies",
    }[repeats.shown_by]
    return f"{repeats.rows:,} rows hold {repeats.cases:,} different cases: {how}"


def describe_rule(figures: Figures, words: Words, currency: str) -> str:
    """The list against today's rule, in events and, where it is known, in money."""
    rule = figures.present_rule
    assert rule is not None
    found = _rule_in_events(figures, words)
    if rule.profit is None or rule.model_profit is None or not rule.flagged:
        return found
    today, by_score = money(currency).show(rule.profit), money(currency).show(rule.model_profit)
    if rule.is_expected:
        return f"{found} The rule should earn {today}, and the scores {by_score}."
    return f"{found} On those {words.cases}, the rule would have earned {today}, and the scores {by_score}."


def _rule_in_events(figures: Figures, words: Words) -> str:
    rule = figures.present_rule
    assert rule is not None
    named = f"Today's rule ({' and '.join(c.in_words(words.name(c.column)) for c in rule.conditions)})"
    if figures.strategy:
        both, swapped_in, swapped_out, _ = rule.swaps
        if not (approved := both.rows + swapped_out.rows):
            return f"{named} approves nobody here, so there is nothing to compare."
        then, now = (
            PERCENT.show((both.events + swap.events) / approved) for swap in (swapped_out, swapped_in)
        )
        verb = (
            "is taken to decline those who meet it"
            if rule.declines
            else "is taken to approve those who meet it"
        )
        have = "should have" if rule.is_expected else "have"
        gap = "better" if swapped_in.events < swapped_out.events else "worse"
        if then == now or (rule.p_value or 0) >= 0.05:
            gap = "too close to call"
        return (
            f"{named} {verb}. Of the {approved:,.0f} that it approves, {then} {have} {words.event}; "
            f"approving as many by score, {now}, which is {gap}."
        )
    if not rule.flagged:
        return f"{named} picks none of these {words.cases}, so there is nothing to compare."
    if rule.p_value is None:
        held = ", if none were held back," if figures.plan.control else ""
        return (
            f"{named} picks {words.count(rule.flagged)}, with about {rule.events:,.0f} {words.events} by the "
            f"model's own estimate; as many from the top of the list{held} would hold about {rule.model_events:,.0f}."
        )
    found = (
        f"{named} picks {rule.flagged:,.0f} of the tested {words.cases} and finds {rule.events:,.0f} "
        f"{words.events}; as many from the top of the list hold {rule.model_events:,.0f}"
    )
    if figures.plan.value_at_risk is not None:  # the test is then of what they are worth
        doubt = " The difference in worth could be chance." if rule.p_value >= 0.05 else ""
        return f"{found}, as it is ranked by what is at stake.{doubt}"
    lead = "clearly more" if rule.model_events > rule.events else "clearly fewer"
    return f"{found}, {lead if rule.p_value < 0.05 else 'a difference that could be chance'}."


def approved_among(figures: Figures, words: Words) -> str:
    """Whom the approval rate is a share of. In a scoring run, that may be a small part of the file."""
    if not (isinstance(figures, Scored) and figures.strategy):
        return words.cases
    if figures.judged:
        return tr("the {cases} whose outcome is known", cases=words.count(figures.main.rows))
    if figures.plan.is_fresh:
        return tr("the {cases}", cases=words.count(figures.strategy.cases))
    return tr("the {cases} with no outcome yet", cases=words.count(figures.strategy.cases))


def describe_listing(plan: Plan, words: Words) -> str:
    """How a case with several rows came to be listed once."""
    key = words.name(plan.key or "")
    if plan.latest_by:
        return f"Each {key} is listed once, by its row with the latest {words.name(plan.latest_by)}."
    return f"Each {key} is listed once, by its row with the highest score."


EFFECTS = {
    "unmeasured": "Not measurable",
    "unclear": "Not shown to work",
    "changed": "It made a difference",
    "harm": "It did harm",
    "worked": "It worked",
}


def describe_effect(figures: FollowedUp, words: Words) -> str:
    effect = figures.effect
    if effect.difference is None or effect.low is None or effect.high is None:
        return "No effect can be measured without a control group."
    contact, control = (PERCENT.show(group.events / group.rows) for group in (effect.contact, effect.control))
    return (
        f"{contact} of the contacted {words.cases} had {words.event}, against {control} of those held "
        f"back: a difference of {100 * effect.difference:+.1f} points, likely between "
        f"{100 * effect.low:+.1f} and {100 * effect.high:+.1f}."
    )


def describe_source(source: Source) -> str:
    parts = [
        count(source.rows, "row"),
        source.sheet and f'sheet "{clip(source.sheet)}"',
        source.header_row and f"names in row {source.header_row}",
        source.encoding,
        source.delimiter and f"split at {_DELIMITERS.get(source.delimiter, repr(source.delimiter))}",
    ]
    return ", ".join(part for part in parts if part)
