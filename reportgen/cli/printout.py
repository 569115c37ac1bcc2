"""What a finished run prints: what was guessed, what was found, and where the files are."""

from collections.abc import Iterator
from pathlib import Path

from reportgen.assessment.checks import VERDICTS, advice, problems
from reportgen.assessment.checks.variables import proviso
from reportgen.language.messages import listed
from reportgen.language.numbers import PERCENT, money, percent
from reportgen.language.options import flag
from reportgen.model.sql import caveats
from reportgen.results import Applied, Built, FollowedUp, Run, Scored
from reportgen.utils.text import clip, count
from reportgen.wording.facts import (
    EFFECTS,
    LEFT_OUT,
    approved_among,
    describe_effect,
    describe_listing,
    describe_repeats,
    describe_rule,
    describe_source,
    describe_split,
)
from reportgen.wording.words import Words

Facts = Iterator[tuple[str, str]]
_MONEY = ("contact_cost", "event_value", "success_rate")
# The notes that the analyst can act on.
_GUESSES = {
    *("odd-values", "unfamiliar-values", "dated-driver", "seen-rows", "campaign", "matched", "four-fifths"),
    *("periods", "weights", "leaks", "identifier", "cutoff-moved", "skips-lifted"),
}
_MOST_REPAIRS = 3


def lines(run: Run, folder: Path) -> list[str]:
    words = Words(run.figures)
    facts = [*_input(run), *_rows(run, words), *_model(run), *_results(run, words)]
    notes = [_line("Note", f.message) for f in run.findings if f.status == "note" and f.code in _GUESSES]
    if run.model:
        dialect = run.settings.sql_dialect or run.model.sql_dialect
        notes += [_line("SQL", caveat) for caveat in caveats(run.model, dialect)]
    return [*(_line(*fact) for fact in facts), *problem_lines(run), *notes, _line("Report", str(folder))]


def problem_lines(run: Run) -> list[str]:
    return [_line("Failed" if f.status == "fail" else "Warning", f.message) for f in problems(run.findings)]


def _line(label: str, text: str) -> str:
    return f"{label:<11}{text}"


def _input(run: Run) -> Facts:
    for source in run.sources:
        yield "Read", f"{source.file}: {describe_source(source)}"
        if source.sample_words:
            shown = ", ".join(clip(word, 30) for word in source.sample_words)
            yield "Encoding", f"{source.encoding} is a guess. If these look wrong, give --encoding: {shown}"
    if run.repairs:
        repairs = [
            f"{r.what} ({r.count:,}{f' in {clip(r.column, 30)}' if r.column else ''})" for r in run.repairs
        ]
        if (more := len(repairs) - _MOST_REPAIRS) > 0:
            repairs[_MOST_REPAIRS:] = [f"{more} more on the Data sheet"]
        yield "Repaired", "; ".join(repairs)
    for name, why in run.ignored.items():
        yield "Not used", f"the settings file's {flag(name)[2:]}, since {why}"


def _rows(run: Run, words: Words) -> Facts:
    figures = run.figures
    data, rows = figures.data, figures.rows
    if (known := data.events + data.non_events) and not isinstance(figures, FollowedUp):
        weighted = f"; {percent(data.event_rate or 0)} once weighted" if data.is_weighted else ""
        found = f"{data.events:,} of {known:,} {'cases' if data.is_counted else 'rows'}"
        yield "Event", f"{words.definition} in {found} ({percent(data.events / known)}{weighted})"
    for role, column in vars(data.meaning).items():
        if column:
            yield role.capitalize(), clip(column)
    if data.repeats:
        override = "" if data.cases_stated else "; if that is wrong, give --case COLUMN or --case none"
        yield "Repeats", describe_repeats(data.repeats) + override
    sizes = {"train": rows.train, "test": rows.test, "new": rows.new, "excluded": rows.excluded}
    if data.is_counted and figures.basis == "test":
        sizes |= {name: found.rows for name, found in figures.performance.items()}
        sizes = {
            f"{name} {'cases' if name in figures.performance else 'rows'}": n for name, n in sizes.items()
        }
    if isinstance(figures, Scored) and figures.drift_rows.which in ("new", "built"):
        new = figures.drift_rows.rows if figures.drift_rows.which == "new" else 0
        sizes = {"new": new, "from the model's build": rows.new - new}
    split = f"; split {describe_split(figures.split, data.repeats)}" if isinstance(figures, Built) else ""
    yield "Rows", ", ".join(f"{size:,} {name}" for name, size in sizes.items() if size) + split
    yield "Identifier", clip(run.settings.id) if run.settings.id else "none; rows go by their number"


def _model(run: Run) -> Facts:
    if not isinstance(run.figures, Built):
        return
    record = run.figures.model
    dropped: dict[str, list[str]] = {}
    for drop in record.drops:
        if drop.reason != "target":
            dropped.setdefault(LEFT_OUT[drop.reason].lower(), []).append(clip(drop.column, 40))
    for at, (why, names) in enumerate(dropped.items()):
        yield "" if at else "Left out", f"{why}: {listed(names, 8)}"
    names = [clip(driver.name, 40) for driver in record.drivers if driver.form != "combination"]
    size = count(len(names), "variable")
    if record.combinations:
        size += f" and {count(len(record.combinations), 'combination')}"
    method = ", by Firth's method" if record.method == "firth" else ""
    yield "Model", f"{size}{method}: {listed(names)}".removesuffix(": ")


def _results(run: Run, words: Words) -> Facts:
    figures = run.figures
    for name, found in figures.performance.items():
        if name == figures.judged or figures.basis == "outside":
            area = (
                f"AUC {found.auc:.3f} ({found.auc_low:.3f} to {found.auc_high:.3f}), KS {percent(found.ks)}"
            )
            gain = f"the top 20% hold {percent(found.deciles[1].gain)} of the events"
            yield "Result", f"{'held out' if figures.basis == 'folds' else clip(name)}: {area}; {gain}"
    if isinstance(figures, FollowedUp):
        yield from _effect(figures, words, run.settings.currency)
    else:
        yield "Cutoff", f"{figures.cutoff.value:g} ({figures.cutoff.rule})"
        yield from _decision(run, words)
    if isinstance(figures, Applied) and figures.judged:
        todo = advice(run.findings, not isinstance(figures, Scored) or figures.seen is not None)
        yield (
            "Advice",
            "follow up the campaign before judging the model" if todo == "follow up" else f"{todo} the model",
        )
    condition = proviso(figures, words) if isinstance(figures, Built) and run.verdict != "stop" else None
    verdict = EFFECTS[figures.effect.verdict] if isinstance(figures, FollowedUp) else VERDICTS[run.verdict]
    yield "Verdict", f"{verdict}, {condition}" if condition else verdict


def _effect(figures: FollowedUp, words: Words, currency: str) -> Facts:
    effect = figures.effect
    if effect.aim:
        yield "Aim", f"{effect.aim} {words.events}"
    yield "Effect", describe_effect(figures, words)
    if effect.verdict == "unclear":
        return
    if effect.successes is not None and effect.success_rate is not None:
        yield "Successes", f"about {effect.successes:,.0f}, a success rate of {percent(effect.success_rate)}"
    if effect.profit is not None:
        yield "Profit", money(currency).show(effect.profit)


def _decision(run: Run, words: Words) -> Facts:
    figures, plan = run.figures, run.figures.plan
    if figures.present_rule:
        yield "Rule", describe_rule(figures, words, run.settings.currency)
    if plan.key:
        yield "List", describe_listing(plan, words)
    if run.settings.skips:
        yield "Skipped", f"{words.count(plan.skipped)}, where {' or '.join(run.settings.skips)}"
    if run.verdict == "stop":
        return
    if strategy := figures.strategy:
        have = "have" if figures.judged else "should have"
        rate = strategy.bad_rate
        bad = "" if rate is None else f"; {PERCENT.show(rate)} of those {have} {words.event}"
        among = f" of {approved_among(figures, words)}" if isinstance(figures, Scored) else ""
        yield "Strategy", f"approve {PERCENT.show(strategy.approval_rate)}{among}{bad}"
    elif plan.size_is != "example" or plan.control:
        profit = (
            ""
            if plan.profit is None
            else f", for an expected profit of {money(run.settings.currency).show(plan.profit)}"
        )
        control = f"; hold back {plan.control:,} more" if plan.control else ""
        contacts = min(plan.contacts, plan.list_size)
        yield "Plan", f"{run.settings.action} {contacts:,} of {words.count(plan.list_size)}{profit}{control}"
    needed = [name for name in _MONEY if not (name == "event_value" and run.settings.value_column)]
    if (
        0
        < len(missing := [flag(name) for name in needed if getattr(run.settings, name) is None])
        < len(_MONEY)
    ):
        yield "Profit", f"not stated: it also needs {listed(missing)}"
