"""The tables behind the figures that were frozen from R."""

import numpy as np
import pandas as pd

from tests.support.samples import with_outcome


def survey(rows=600):
    """Stalls were sampled less often, and those who left more often."""
    random = np.random.RandomState(11)
    table = pd.DataFrame(
        {
            "Years": random.uniform(0, 30, rows).round(2),
            "Trade": random.choice(["Shop"] * 2 + ["Stall"], rows),
        }
    )
    table = with_outcome(table, 0.4 - 0.08 * table.Years + 0.7 * (table.Trade == "Stall"), 11)
    factor = np.where(table.Trade == "Stall", 3, 1) * np.where(table.Left == "Yes", 0.5, 1)
    return table.assign(Factor=(40 * factor * random.uniform(0.5, 2, rows)).round(1))


def panel(firms=150):
    """Four rows for each firm, which share its luck."""
    random = np.random.RandomState(12)
    firm = np.repeat(np.arange(firms), 4)
    table = survey(4 * firms).assign(**{"Firm ID": [f"F{number:03d}" for number in firm]})
    table["Trade"] = random.choice(["Shop"] * 2 + ["Stall"], firms)[firm]
    luck = random.normal(0, 1.5, firms)[firm]
    return with_outcome(table, 0.4 - 0.08 * table.Years + 0.7 * (table.Trade == "Stall") + luck, 12)


def trays():
    """Seeds sown and sprouted."""
    random = np.random.RandomState(13)
    table = pd.DataFrame(
        [(hours, soil) for hours in range(2, 14, 2) for soil in ("Clay", "Loam", "Sand")],
        columns=["Hours", "Soil"],
    )
    table["Sown"] = random.randint(40, 160, len(table)) + 60 * (table.Soil == "Clay")
    chance = 1 / (1 + np.exp(2 - 0.2 * table.Hours - 0.8 * (table.Soil == "Loam")))
    return table.assign(Sprouted=random.binomial(table.Sown, chance))


def counted():
    """The same seeds, with a row for each outcome."""
    table = trays()
    sides = [
        table.assign(Left="Yes", Freq=table.Sprouted),
        table.assign(Left="No", Freq=table.Sown - table.Sprouted),
    ]
    return pd.concat(sides, ignore_index=True).drop(columns=["Sown", "Sprouted"])


def written_out():
    table = counted()
    return table.loc[table.index.repeat(table.Freq)].drop(columns="Freq")
