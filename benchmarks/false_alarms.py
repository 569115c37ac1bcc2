"""How often each check warns about a sound model: python benchmarks/false_alarms.py [files per shape]

Each generated file is built, and the model then scores a fresh file from the same source. Exits 1 if any
check warns on over 2% of the files. Checks that say how few the events are count only where there are plenty.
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
    return table.assign(Left=(random.random(size) < expit(log_odds + start)).astype(int))


def main(repeats: int) -> int:
    random = np.random.default_rng(2027)
    ran, alarms = Counter(), Counter()
    shapes = [(size, rate) for size, rate in product(SIZES, RATES) if size * rate >= FEWEST_EVENTS]
    for _, (size, rate) in product(range(repeats), shapes):
        strengths = random.uniform(0.2, 0.8, 6) * random.choice([-1, 1], 6)
        past, later = (sound_file(size, rate, strengths, random) for _ in range(2))
        built = reportgen.build(past, "Left", period="Joined")
        scored = reportgen.score(built, later, period="Joined")
        for job, report in (("build", built), ("score", scored)):
            for finding in report.results["checks"]:
                if finding["code"] in ABOUT_SIZE and size * rate < PLENTY:
                    continue
                ran[job, finding["code"]] += 1
                if finding["status"] in ("warn", "fail"):
                    alarms[job, finding["code"]] += 1
                    print(f"{job}, {size} rows, {rate:.0%}: {finding['message']}", file=sys.stderr)
    for (job, code), files in sorted(ran.items()):
        print(f"{job:<6}{code:<20}{alarms[job, code]:>4} of {files:<5}{alarms[job, code] / files:.1%}")
    return int(any(alarms[key] > MOST_ALARMS * files for key, files in ran.items()))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 20))
