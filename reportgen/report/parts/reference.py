"""The methods and the glossary, so that a filed report explains itself without the manual."""

from reportgen.fitting.selection import MOST_AUC_LOST, max_p
from reportgen.report.parts.context import Context
from reportgen.results import Built


def _training(context: Context, figures: Built) -> dict[str, str]:
    settings = context.settings
    steps = ["Everything was learnt from the training rows alone, and the outcomes were not rebalanced."]
    if settings.missing == "drop":
        steps.append("Rows with a blank were left out.")
    elif not settings.scorecard:
        steps.append("Blank numbers get the training median, and their own effect if there are enough.")
    if settings.scorecard:
        steps.append("Numbers are in bands, and a blank never earns more than the variable's average.")
    if not figures.model.selected:
        return {"Preparation": " ".join(steps)}
    steps.append("Rare levels are pooled, and codes such as 999 are set apart.")
    if settings.shape == "auto" and not settings.scorecard:
        steps.append("A number is cut into bands, or levels off, where that fits clearly better than a line.")
    selection = (
        f"Whole variables were dropped in four steps: correlation above {settings.max_correlation:g}, recursive "
        f"elimination down to {settings.max_variables}, VIF above {settings.max_vif:g}, and p-value above "
        f"{max_p(settings):g}. The first and third spare a variable that is worth over {MOST_AUC_LOST:g} of AUC."
    )
    if figures.model.combinations:
        selection += " A combination was added only where it beat the luckiest of all the pairs tried."
    return {"Preparation": " ".join(steps), "Selection": selection}


def methods(context: Context) -> dict[str, str]:
    figures = context.figures
    notes = _training(context, context.built) if context.built else {}
    if context.built and (split := context.built.split).method == "folds":
        repeats = (
            f" That was done {split.repeats} times, and the middle result is shown."
            if split.repeats != 1
            else ""
        )
        notes["Testing"] = (
            f"The rows were dealt into {split.folds} parts. Each was scored by a model made in the same way, from "
            f"the start, on the other parts.{repeats} The model in this report then learnt from every row."
        )
    if (figures.data.is_weighted and not context.followed) or figures.data.repeats:
        notes["Intervals"] = (
            "Weights and repeated rows are allowed for, as in a survey: the errors are robust."
        )
    if context.scored:
        notes["Scoring"] = (
            "The stored model was applied unchanged. A value that it does not list is treated like training's rare "
            "ones, or else gets the variable's average effect."
        )
    if figures.judged:
        notes["Measures"] = (
            f"Each {context.case} is flagged when its unrounded score reaches the cutoff. Tied scores are "
            "shared between deciles. AUC has DeLong's interval and rates have Wilson's."
        )
    if context.followed:
        notes["Effect"] = (
            "The contacted group's rate less the control group's, with Newcombe's interval. The model is judged on "
            "those whom nobody contacted, with the control group weighted to stand for the whole top of the list."
        )
    notes["Limits"] = (
        "The report shows links, not causes, and holds only while new rows resemble these. It cannot tell whether the "
        "data are true, fair or lawful to use, nor, without a control group, whether acting changes an outcome."
    )
    return notes


def glossary(context: Context) -> dict[str, str]:
    event = context.event
    terms = {
        context.case.capitalize(): "One of those that a row counts."
        if context.figures.data.is_counted
        else "One row of the input.",
        "Score": f"The estimated chance of {event}."
        if context.is_probability
        else f"Higher means {event} is likelier.",
        "Cutoff": "The score from which a row is flagged.",
        "Gain and lift": f"The share of all {event} found in the top of the list, and that share against random.",
        "AUC": f"How often a row with {event} scores above one without. 0.5 is chance; 1 is perfect.",
        "KS": "The widest gap between the shares of the two outcomes found while working down the list.",
        "Calibration": "Whether rows scored at 30% really turn out that way three times in ten.",
        "95% interval": "The range in which the true figure probably lies, given the number of rows.",
        "PSI": "How far a mix of values has moved since training. Under 0.1 is stable; over 0.25 has shifted.",
    }
    if context.built:
        terms |= {
            "Odds": "The chance for, over the chance against: 20% is odds of 1 to 4. Log-odds are their logarithm.",
            "Odds ratio": "How many times the odds are multiplied by one change, all else equal.",
            "p-value": "How often chance alone would show so strong a link. Small means the link is clear.",
        }
    return terms
