"""Checks on campaigns, approvals and periods. Each appears only where its feature is used."""

import math

from reportgen.assessment.checks.check import Result, check
from reportgen.language.messages import listed
from reportgen.language.numbers import percent
from reportgen.metrics.drift import LEAST_ROWS
from reportgen.prepare.labelled import MOSTLY
from reportgen.prepare.periods import NO_DATE
from reportgen.results import Built, DriftedStretch, Evaluated, Figures, FollowedUp, Period, Scored
from reportgen.utils.text import clip
from reportgen.wording.words import Words

FOUR_FIFTHS = 0.8


@check("bad-outcome", "Which outcome is the bad one")
def event_is_bad(figures: Built | Evaluated, words: Words) -> Result | None:
    is_lending = figures.strategy or (isinstance(figures, Built) and figures.scorecard)
    if not is_lending or (rate := figures.data.event_rate or 0) <= MOSTLY:
        return None
    return "warn", (
        f"{words.event} is taken for the bad outcome, yet {percent(rate)} have it. If it is the good one, the worst "
        f"{words.cases} get the best scores: name the bad one with --event."
    )


@check("four-fifths", "Approval by group")
def four_fifths(figures: Figures, words: Words) -> Result | None:
    if not (figures.strategy and figures.segments):
        return None
    under = sorted(
        (s for s in figures.segments if s.ratio is not None and s.ratio < FOUR_FIFTHS),
        key=lambda s: s.ratio or 0,
    )
    if not under:
        return (
            "pass",
            "No group is approved less than four fifths as often as the most approved in its column.",
        )
    groups = [
        f"{words.name(s.column)}: {clip(s.level, 30)} ({percent(s.ratio or 0)} as often)" for s in under
    ]
    return "note", (
        f"Approved less than four fifths as often as the most approved group: {listed(groups, 3)}. "
        "If the law protects such a group, have that reviewed before use."
    )


def worst_period(figures: Figures) -> Period | None:
    """The one with the most problems; of equals, the one that ranks worst, or else has moved most."""
    judged = [period for period in figures.periods if period.is_judgeable]
    worst = max(judged, key=lambda p: (len(p.problems), -(p.auc or 1), p.psi), default=None)
    return worst if worst and worst.problems else figures.stretch or worst


def _describe_period(period: Period, words: Words) -> str:
    rates = (
        f"{percent(period.event_rate or 0)} had {words.event}, against {percent(period.mean_score)} predicted"
    )
    problems = {
        "shifted": f"its scores had shifted (PSI {period.psi:.2f})",
        "ranks worse": f"the scores ranked clearly worse (AUC {period.auc or 0:.2f})",
        **dict.fromkeys(("more events than predicted", "fewer events than predicted"), rates),
    }
    return listed([problems[problem] for problem in period.problems])


@check("periods", "Results by period")
def periods_hold(figures: Figures, words: Words) -> Result | None:
    if not figures.periods:
        return None
    if (worst := worst_period(figures)) is None:
        return "skipped", f"Every period is too small to judge: each has under {LEAST_ROWS} {words.cases}."
    if not worst.problems:
        weakest = (
            f"Of those large enough to judge, the weakest is {worst.period} (AUC {worst.auc:.2f})"
            if worst.auc
            else f"The scores moved most in {worst.period} (PSI {worst.psi:.2f})"
        )
        return "pass", f"No period stands out by more than chance could explain. {weakest}."
    if isinstance(worst, DriftedStretch):
        found = f"Taken together, {worst.period} is off: {_describe_period(worst, words)}."
        return ("warn", f"{found} Find out what has changed.") if worst.is_lasting else ("note", found)
    others = sum(bool(period.problems) for period in figures.periods) - 1
    found = f"The worst period is {worst.period}: {_describe_period(worst, words)}."
    if others:
        found += " One other also stands out." if others == 1 else f" Of the others, {others} also stand out."
    # An old period is history. The latest is the best guide to the next, but may still await its outcomes.
    dated = [period for period in figures.periods if period.period != NO_DATE]
    if not (judged := [period for period in dated if period.is_judgeable]):
        return "note", f"{found} The others are too small to judge."
    settled = [period for period in judged if period.outcomes >= LEAST_ROWS] or judged

    def name(period: Period) -> str:
        if period is not judged[-1]:
            return f"The latest with enough outcomes, {period.period},"
        return (
            f"The latest{'' if period is dated[-1] else ' that is large enough to judge'}, {period.period},"
        )

    for latest in (judged[-1], settled[-1]):
        if latest.problems:
            return "warn", f"{found} {name(latest)} is affected, so find out what has changed."
    return "note", f"{found} {name(settled[-1])} is in line."


@check("campaign", "Signs of a campaign")
def campaign_shows(figures: Scored, words: Words) -> Result | None:
    if figures.strategy or not (figures.judged and (fit := figures.main.calibration) and fit.top_shortfall):
        return None
    found = f"The highest scores had clearly fewer {words.events} than predicted"
    advice = (
        "If so, judge it and the model with a follow-up of the campaign, which sets the contacted ones apart."
    )
    built = figures.origin.baseline
    if fit.is_like_a_campaign and fit.top_shortfall < 2.5 / math.sqrt(
        min(built.events, built.rows - built.events)
    ):
        also = "though a model built on so few events can also overstate its top by that much"
        return "note", f"{found}. A campaign that worked is a likely cause, {also}. {advice}"
    if fit.is_like_a_campaign:
        return (
            "warn",
            f"{found}, while the lower half went as predicted. A campaign that worked is the likely cause. {advice}",
        )
    return "note", f"{found}. A campaign is a likely cause, though the lower half is off too. {advice}"


@check("control", "Control group")
def has_control(figures: FollowedUp, words: Words) -> Result:
    effect = figures.effect
    if effect.difference is not None:
        return (
            "pass",
            f"{words.count(effect.control.rows)} were held back at random, to compare the contacted ones with.",
        )
    if figures.campaign.listed["control"]:
        return (
            "warn",
            "One of the two groups has no outcomes in the file, so no effect can be measured. Add them.",
        )
    return "warn", (
        f"No {words.cases} were held back, so the effect of acting cannot be told from an error of the model. "
        "Make the next list with --control 0.1."
    )


@check("aim", "What the campaign was for")
def aim_is_known(figures: FollowedUp, words: Words) -> Result | None:
    if figures.effect.aim is not None or figures.effect.difference is None:
        return None
    return "warn", (
        f"Was the campaign meant to bring fewer {words.events}, or more? Until the analyst says which, with "
        "--aim fewer or --aim more, this report cannot say whether it worked or what it earned."
    )


@check("matched", "Outcomes found for the list")
def outcomes_matched(figures: FollowedUp, words: Words) -> Result:
    listed, missing = figures.campaign.listed, figures.missing
    facts = [
        f"{missing[group]:,} of the {listed[group]:,} {name} have no outcome in the file"
        for group, name in (("contact", "contacted"), ("control", "held back"), ("others", "others"))
        if missing[group]
    ]
    facts += [f"{figures.repeated:,} rows repeat another and count once"] if figures.repeated else []
    facts += (
        [f"{figures.strangers:,} rows were not among the open {words.cases} and are left out"]
        if figures.strangers
        else []
    )
    if not facts:
        return "pass", "Every case that was scored has its outcome, once."
    shares = [missing[group] / listed[group] for group in ("contact", "control") if listed[group]]
    if max(shares, default=0) > 0.1:
        return "warn", (
            f"{'; '.join(facts)}. If they are missing because of how they turned out, the effect is wrong. "
            "Give a file with every listed identifier."
        )
    return "note", f"{'; '.join(facts)}."
