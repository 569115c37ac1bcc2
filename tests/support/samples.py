"""Small seeded tables with a known model behind them."""

import numpy as np
import pandas as pd
from scipy.special import expit

import reportgen

TRUE_EFFECTS = {
    ("Months", None): -0.03,
    ("Spend", None): 0.002,
    ("Plan", "Gold"): -1.2,
    ("Plan", "Silver"): -0.6,
}


def customers(rows=1500, seed=0):
    """Months, Spend and Plan matter; Noise and Region do not."""
    random = np.random.RandomState(seed)
    table = pd.DataFrame(
        {
            "Customer ID": [f"C{number:06d}" for number in random.permutation(rows)],
            "Months": random.randint(1, 73, rows),
            "Spend": random.uniform(100, 1100, rows).round(2),
            "Plan": random.choice(["Bronze", "Silver", "Gold"], rows, p=[0.5, 0.3, 0.2]),
            "Noise": random.normal(size=rows).round(3),
            "Region": random.choice(["North", "South", "East"], rows),
        }
    )
    log_odds = -0.3 + sum(
        effect * (table[name] if level is None else table[name] == level)
        for (name, level), effect in TRUE_EFFECTS.items()
    )
    return with_outcome(table, log_odds, seed)


def with_outcome(table, log_odds, seed=0):
    happened = np.random.RandomState(seed + 1000).random_sample(len(table)) < expit(
        np.asarray(log_odds, float)
    )
    return table.assign(Left=np.where(happened, "Yes", "No"))


def awkward(rows=2500, seed=0):
    """Every form of variable: bands, a stray value, blanks, pooled levels, spellings, codes and odd text."""
    random = np.random.RandomState(seed)
    kinds = ["Première", 'O\'Neil "x"', "=1+1", "a*b?", "<b>Ж</b>", "back\\slash"]
    table = customers(rows, seed).drop(columns=["Noise", "Region", "Left"])
    table["Age"] = random.uniform(18, 90, rows).round(1)
    table['Kind "of" it'] = random.choice(
        [*kinds, "rare1", "rare2", "rare3"], rows, p=[0.165] * 6 + [0.01 / 3] * 3
    )
    table["Code"] = random.choice([1, 2, 30], rows)
    table["Member"] = random.random_sample(rows) < 0.4
    log_odds = (
        -0.02 * table.Months
        + 0.001 * table.Spend
        - 0.8 * (table.Plan == "Gold")
        + 1.6 * ((table.Age < 30) | (table.Age >= 70))
        + table['Kind "of" it'].map(dict(zip(kinds, random.permutation(6) / 3 - 1.5, strict=True))).fillna(0)
        + 0.8 * (table.Code == 2)
        - 0.7 * table.Member
    )
    table = with_outcome(table, log_odds, seed)
    table.loc[::9, "Spend"] = np.nan
    table.loc[3::300, "Age"] = np.nan
    table.loc[5::12, "Plan"] = None
    table.loc[1::7, "Plan"] = table.Plan.str.upper() + " "
    table.loc[10:15, "Months"] = 88_000
    return table


def coefficients(report):
    return {(row["variable"], row["level"]): row for row in report.results["model"]["coefficients"]}


def fates(report):
    """Why each column was left out; None for those in the model."""
    return {column["name"]: column["reason"] for column in report.results["columns"]}


def statuses(report):
    return {check["code"]: check["status"] for check in report.results["checks"]}


def strangers():
    """Rows like those of `awkward`, with all that training never met and every value on an edge."""
    return pd.DataFrame(
        {
            "Months": [12, 1e6, -4, np.nan, 72],
            "Spend": [np.nan, 250.5, 1e5, 0, 640],
            "Plan": [" gOLD ", None, "Platinum", "Silver", "Bronze"],
            "Age": [30, 29.999, np.nan, 70, 200],
            'Kind "of" it': ["PREMIÈRE", "never seen", "=1+1", None, "<b>ж</b>"],
            "Code": [2, 30, 7, np.nan, 1],
            "Member": [True, False, True, False, False],
        }
    )


def quick(table, target="Left", **settings):
    """A build on one split, which spares a small table its 26 fits."""
    return reportgen.build(table, target, **{"test_size": 0.3, "formats": "none", **settings})


def term(report, name):
    return next(variable for variable in report.model.variables if variable.name == name)


def section(report, name):
    return next(section for section in report.document.sections if section.name == name)


def message(report, code):
    return next(check["message"] for check in report.results["checks"] if check["code"] == code)


def leaves(value, path=""):
    """Nested results as one flat dictionary, which pytest.approx can compare."""
    if not isinstance(value, dict | list | tuple):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, inner in items for at, leaf in leaves(inner, f"{path}/{key}").items()}
