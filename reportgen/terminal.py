"""What a finished run prints: what was guessed, what was found, and where the files are."""

from pathlib import Path

from reportgen.assessment.checks import VERDICTS, advice, problems
from reportgen.formats import percent
from reportgen.results import Run
from reportgen.sections.parts.wording import LEFT_OUT, describe_source
from reportgen.settings import flag
from reportgen.text import clip, count, listed

_MONEY = ("contact_cost", "event_value", "success_rate")


def lines(run: Run, folder: Path) -> list[str]:
    facts = [("Read", f"{source.file}: {describe_source(source)}") for source in run.sources]
    facts += [*_data(run), *_model(run), *_results(run), ("Verdict", VERDICTS[run.verdict])]
    return [*(_line(*fact) for fact in facts), *problem_lines(run), _line("Report", str(folder))]


def problem_lines(run: Run) -> list[str]:
    return [_line("Failed" if f.status == "fail" else "Warning", f.message) for f in problems(run.findings)]


def _line(label: str, text: str) -> str:
    return f"{label:<11}{text}"


def _data(run: Run) -> list[tuple[str, str]]:
    figures, facts = run.figures, []
    if run.repairs:
        repairs = [
            f"{r.what} ({r.count:,}{f' in {clip(r.column, 30)}' if r.column else ''})" for r in run.repairs
        ]
        more = f"; {len(repairs) - 3} more on the Data sheet" * (len(repairs) > 3)
        facts.append(("Repaired", "; ".join(repairs[:3]) + more))
    if known := figures.data.events + figures.data.non_events:
        share = percent(figures.data.events / known)
        facts.append(("Event", f"{figures.event} in {figures.data.events:,} of {known:,} rows ({share})"))
    rows = figures.rows
    samples = {"train": rows.train, "test": rows.test, "new": rows.new, "excluded": rows.excluded}
    split = f"; split {figures.data.split}" if figures.data.split else ""
    facts.append(("Rows", ", ".join(f"{size:,} {name}" for name, size in samples.items() if size) + split))
    return [
        *facts,
        ("Identifier", clip(run.settings.id) if run.settings.id else "none; rows go by their number"),
    ]


def _model(run: Run) -> list[tuple[str, str]]:
    if (record := run.figures.model) is None:
        return []
    dropped: dict[str, list[str]] = {}
    for drop in record.drops:
        if drop.reason != "target":
            dropped.setdefault(LEFT_OUT[drop.reason].lower(), []).append(clip(drop.column, 40))
    left_out = [f"{why}: {listed(names, 8)}" for why, names in dropped.items()]
    names = listed([clip(driver.name, 40) for driver in record.drivers])
    method = ", by Firth's method" * (record.method == "firth")
    facts = [("" if at else "Left out", text) for at, text in enumerate(left_out)]
    return [
        *facts,
        ("Model", f"{count(len(record.drivers), 'variable')}{method}{f': {names}' if names else ''}"),
    ]


def _results(run: Run) -> list[tuple[str, str]]:
    figures, facts = run.figures, []
    for name, found in figures.performance.items():
        if name == figures.judged or figures.job == "evaluate":
            area = (
                f"AUC {found.auc:.3f} ({found.auc_low:.3f} to {found.auc_high:.3f}), KS {percent(found.ks)}"
            )
            gain = f"the top 20% hold {percent(found.deciles[1].gain)} of the events"
            facts.append(("Result", f"{clip(name)}: {area}; {gain}"))
    facts.append(("Cutoff", f"{figures.cutoff.value:g} ({figures.cutoff.rule})"))
    missing = [flag(name) for name in _MONEY if getattr(run.settings, name) is None]
    if 0 < len(missing) < len(_MONEY):
        facts.append(("Profit", f"not stated: it also needs {listed(missing)}"))
    if figures.origin and figures.judged:
        facts.append(("Advice", f"{advice(run.findings)} the model"))
    return facts
