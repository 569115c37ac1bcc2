"""How often each check warns about a sound model: python benchmarks/false_alarms.py [files per shape]

Each generated file is built, and the model then scores a fresh file from the same source. Exits 1 if any
check warns falsely on over 2% of the files. Checks that say how few the events are count only where there are
plenty. A model from few events can have wrong probabilities; a warning of that, by the true chances, is not false.
"""

import sys
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

import reportgen

SIZES, RATES = (150, 400, 1000, 3000, 10_000, 50_000), (0.01, 0.05, 0.2, 0.45)
FEWEST_EVENTS, PLENTY, MOST_ALARMS = 20, 300, 0.02
ABOUT_SIZE = {"few-events", "few-test-events", "chance", "weak", "model-verdict"}


def sound_file(size: int, rate: float, strengths: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    """Six true drivers, of which one is skewed, one a step and one partly blank, and four columns of noise."""
    table = pd.DataFrame(
        {
            "Customer": [f"C{number:08}" for number in random.choice(10**8, size, replace=False)],
            "Years": random.normal(45, 12, size).round(),
            "Spend": random.lognormal(4, 0.7, size).round(2),
            "Calls": random.poisson(1.5, size),
            "Months": random.integers(1, 73, size),
            "Rating": np.where(random.random(size) < 0.1, np.nan, random.integers(1, 11, size)),
            "Plan": random.choice(["Basic", "Plus", "Gold"], size, p=[0.5, 0.3, 0.2]),
            "Area": random.choice(list("ABCDE"), size),
            "Paperless": random.choice(["Yes", "No"], size),
            "Distance": random.gamma(2, 5, size).round(1),
            "Joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 730, size), "D"),
        }
    )
    drivers = [
        table.Years,
        np.log(table.Spend),
        table.Calls,
        table.Months < 12,
        table.Rating,
        table.Plan == "Basic",
    ]
    scaled = np.array([((each - each.mean()) / each.std()).fillna(0) for each in drivers], dtype=float)
    log_odds = strengths @ scaled
    start = brentq(lambda shift: expit(log_odds + shift).mean() - rate, -20, 20)
    chances = expit(log_odds + start)
    return table.assign(Left=(random.random(size) < chances).astype(int), Chance=chances)


def is_really_off(predicted: pd.Series, chances: pd.Series) -> bool:
    """By the check's own limit, but against the true chances in place of the outcomes."""
    gaps = (predicted - chances).groupby(pd.qcut(predicted.rank(method="first"), 10, labels=False)).mean()
    return gaps.abs().mean() > min(0.03, 0.3 * predicted.mean())


def main(repeats: int) -> int:
    random = np.random.default_rng(2027)
    files, alarms, true_alarms = Counter(), Counter(), Counter()
    shapes = [(size, rate) for size, rate in product(SIZES, RATES) if size * rate >= FEWEST_EVENTS]
    for _, (size, rate) in product(range(repeats), shapes):
        strengths = random.uniform(0.2, 0.8, 6) * random.choice([-1, 1], 6)
        past, later = (sound_file(size, rate, strengths, random) for _ in range(2))
        built = reportgen.build(past.drop(columns="Chance"), "Left", period="Joined")
        scored = reportgen.score(built, later.drop(columns="Chance"), period="Joined")
        justified = {("score", "calibration"): is_really_off(scored.scores.probability, later.Chance)}
        for job, report in (("build", built), ("score", scored)):
            for finding in report.results["checks"]:
                key = job, finding["code"]
                if finding["status"] in ("warn", "fail") and (
                    key[1] not in ABOUT_SIZE or size * rate >= PLENTY
                ):
                    (true_alarms if justified.get(key) else alarms)[key] += 1
                    print(f"{job}, {size} rows, {rate:.0%}: {finding['message']}", file=sys.stderr)
        files["any"] += 1
        files["plenty"] += size * rate >= PLENTY
    rates = {
        key: number / files["plenty" if key[1] in ABOUT_SIZE else "any"] for key, number in alarms.items()
    }
    print(
        f"{files['any']} models, {files['plenty']} with plenty of events. Checks that are not listed never warned."
    )
    for key in sorted({*alarms, *true_alarms}):
        print(f"{' '.join(key):<26}{alarms[key]:>3} false ({rates.get(key, 0):.1%}), {true_alarms[key]} true")
    return int(max(rates.values(), default=0) > MOST_ALARMS)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 20))
