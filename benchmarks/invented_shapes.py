"""How often the fit invents a combination, bands or a limit on generated tables: invented_shapes.py [ROWS:RUNS...]

No table has an interaction, and only the "curved" ones have anything but straight effects.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

import reportgen

SIZES = ["300:50", "2000:50", "50000:8"]


def table(rows: int, seed: int, curved: bool, correlation: float) -> pd.DataFrame:
    """Four numbers and a category matter. Two numbers and a category do not."""
    random = np.random.default_rng([rows, seed])
    normal = correlation**0.5 * random.normal(size=(rows, 1))
    a, b, c, d, e, f = (normal + (1 - correlation) ** 0.5 * random.normal(size=(rows, 6))).T.round(3)
    plan, region = random.integers(0, 3, rows), random.integers(0, 5, rows)
    if curved:  # a U, a logarithm, a plateau and a step
        log_odds = -1.6 + 0.4 * a**2 + 0.7 * b + 0.9 * np.minimum(c, 0.3) + 0.9 * (d > 0.5)
        b = np.exp(b).round(3)
    else:
        log_odds = -1.0 + 0.7 * a - 0.6 * b + 0.5 * c + 0.4 * d
    happened = random.random(rows) < expit(log_odds + np.array([0.6, 0, -0.6])[plan])
    labels = {"Plan": np.array(list("PQR"))[plan], "Region": np.array(list("VWXYZ"))[region]}
    return pd.DataFrame({"A": a, "B": b, "C": c, "D": d, "E": e, "F": f, **labels, "Y": happened * 1})


def invented(data: pd.DataFrame) -> list[bool]:
    results = reportgen.build(data, "Y", test_size=0).results
    forms = {driver["form"] for driver in results["model"]["drivers"]}
    levels_off = any(
        (driver["floor"], driver["ceiling"]) != (None, None) for driver in results["model"]["drivers"]
    )
    return ["combination" in forms, "bands" in forms, levels_off]


def main(sizes: list[str]) -> None:
    print("effects   correlation    rows  runs  combination  bands  limit")
    for curved in (False, True):
        for correlation in (0.0, 0.5):
            for rows, runs in (map(int, size.split(":")) for size in sizes):
                found = [invented(table(rows, seed, curved, correlation)) for seed in range(runs)]
                combination, bands, limit = np.mean(found, axis=0)
                shapes = "" if curved else f"{bands:7.0%}{limit:7.0%}"
                name = "curved" if curved else "straight"
                print(f"{name:10}{correlation:11}{rows:8,}{runs:6}{combination:13.0%}{shapes}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
