"""Past loans, with a known model behind them."""

import numpy as np
import pandas as pd

from tests.support.samples import with_outcome

CARD = {"scorecard": True, "decision": "approve"}


def loans(rows=2000, seed=0):
    """Those who left Home or Debt empty were the safest of all."""
    random = np.random.RandomState(seed + 20)
    table = pd.DataFrame(
        {
            "Loan ID": [f"L{seed}-{number:05d}" for number in range(rows)],
            "Term": random.randint(6, 61, rows),
            "Debt": random.uniform(0, 60, rows).round(1),
            "Home": random.choice(["Owns", "Rents", "Lodges"], rows, p=[0.45, 0.35, 0.2]),
        }
    )
    no_home, no_debt = random.random_sample((2, rows)) < 0.1
    home = table.Home.map({"Owns": -0.6, "Rents": 0.2, "Lodges": 0.9}).mask(no_home, -1.5)
    table = with_outcome(
        table, 0.035 * table.Term + (0.04 * table.Debt).mask(no_debt, -0.5) + home - 3.4, seed
    )
    return table.assign(Home=table.Home.mask(no_home), Debt=table.Debt.mask(no_debt))
