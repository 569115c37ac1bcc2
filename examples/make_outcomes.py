"""Play out a campaign on current.xlsx: make_outcomes.py LIST_DIR OUTCOMES.csv

Of the contacted customers who would have left, a call keeps three in ten. Nobody else is affected.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from make_churn import current

KEPT = 0.3


def outcomes(folder: Path) -> pd.DataFrame:
    scores, frame = pd.read_csv(folder / "scores.csv"), current()[["Customer ID", "Churn"]]
    called = frame["Customer ID"].isin(scores.id[scores.group == "contact"])
    persuaded = np.random.RandomState(2).random_sample(len(frame)) < KEPT
    return frame.assign(Churn=frame.Churn.mask(called & persuaded, "No"))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    outcomes(Path(sys.argv[1])).to_csv(sys.argv[2], index=False)
