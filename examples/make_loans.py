"""Write loans.xlsx: applications to an imaginary lender. No row describes a real person.

Default follows a known logistic model, in which purpose, amount and age play no part. The young have been in their
jobs for less time, and so score lower. The last month's applications are still to be decided.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from make_churn import write

KNOWN, OPEN = 4000, 200


def applications(seed: int = 2028) -> pd.DataFrame:
    random, rows = np.random.RandomState(seed), KNOWN + OPEN

    def choose(shares: dict[str, float]) -> np.ndarray:
        return random.choice(list(shares), rows, p=list(shares.values()))

    days = np.sort(np.append(random.randint(0, 366, KNOWN), random.randint(731, 762, OPEN)))
    age = choose({"18 to 29": 0.25, "30 to 49": 0.48, "50 and over": 0.27})
    years = np.floor(random.gamma(1.6, np.where(age == "18 to 29", 1.4, 4.5))).clip(0, 40)
    income = random.lognormal(10.6, 0.4, rows).round(-2)
    debt = (100 * random.beta(3, 7, rows)).round()
    missed = random.poisson(random.gamma(0.6, 0.8, rows))
    searches = random.poisson(1.3, rows)
    home = choose({"Rents": 0.42, "Mortgage": 0.43, "Owns": 0.15})
    log_odds = (
        -2.6
        + 0.04 * (debt - 30)
        - 0.9 * (np.log(income) - 10.6)
        - 0.12 * years.clip(0, 12)
        + 0.65 * missed.clip(0, 4)
        + 0.3 * searches
        + 0.6 * (home == "Rents")
    )
    bad = np.where(random.random_sample(rows) < 1 / (1 + np.exp(-log_odds)), "Yes", "No")
    return pd.DataFrame(
        {
            "Application ID": [f"SYN-{number:05d}" for number in random.permutation(rows) + 50_000],
            "Applied": (pd.Timestamp(2024, 1, 1) + pd.to_timedelta(days, "D")).date,
            "Age group": age,
            "Income": income,
            "Debt to income (%)": debt,
            "Years in job": np.where(random.random_sample(rows) < 0.07, np.nan, years),
            "Home": home,
            "Missed payments": missed,
            "Credit searches": searches,
            "Purpose": choose({"Car": 0.4, "Repairs": 0.25, "Other debts": 0.35}),
            "Amount": random.lognormal(8.8, 0.5, rows).round(-2),
            "Default": np.where(np.arange(rows) < KNOWN, bad, ""),
        }
    )


if __name__ == "__main__":
    write(applications(), Path(__file__).with_name("loans.xlsx"), "applications")
