"""Write churn.xlsx and current.xlsx: customers of an imaginary broadband provider. No row describes a real person.

The outcome follows a known logistic model, in which region, data use and paperless billing play no part.
The newest rows of churn.xlsx have no outcome yet, so the report can rank them. current.xlsx is a later month's file.
"""

import sys
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

KNOWN, OPEN, CURRENT = 4000, 1200, 4000


def customers(rows: int, first_id: int, seed: int) -> pd.DataFrame:
    """Each with what they do if nobody calls."""
    random = np.random.RandomState(seed)

    def choose(shares: dict[str, float]) -> np.ndarray:
        return random.choice(list(shares), rows, p=list(shares.values()))

    contract = choose({"Monthly": 0.52, "One year": 0.26, "Two years": 0.22})
    months = np.ceil(random.gamma(np.where(contract == "Monthly", 1.2, 2.4), 15)).clip(1, 96).astype(int)
    service = choose({"Fibre": 0.46, "Cable": 0.22, "DSL": 0.32})
    base_price = pd.Series(service).map({"Fibre": 68, "Cable": 55, "DSL": 42}).to_numpy()
    charge = (base_price + random.normal(0, 12, rows)).clip(19, None).round(2)
    calls = random.poisson(random.gamma(1.5, 0.8, rows))
    payment = choose({"Direct debit": 0.45, "Card": 0.33, "Invoice": 0.22})
    late = random.poisson(np.where(payment == "Invoice", 0.9, 0.3))
    satisfaction = (random.normal(7.4, 1.7, rows) - 0.3 * calls).round().clip(1, 10)
    log_odds = (
        -0.3
        + 1.1 * (months < 6)
        - 0.02 * months
        + 0.018 * (charge - 55)
        + 0.3 * calls
        + 0.35 * late
        - 0.22 * (satisfaction - 4)
        - 0.9 * (contract == "One year")
        - 1.8 * (contract == "Two years")
        + 0.5 * (payment == "Invoice")
    )
    left = np.where(random.random_sample(rows) < 1 / (1 + np.exp(-log_odds)), "Yes", "No")
    return pd.DataFrame(
        {
            "Customer ID": [f"SYN-{number:05d}" for number in random.permutation(rows) + first_id],
            "Region": choose({"North": 0.3, "South": 0.28, "East": 0.22, "West": 0.2}),
            "Contract": contract,
            "Months as customer": months,
            "Service": service,
            "Monthly charge": charge,
            "Total billed": (months * charge * random.normal(1, 0.03, rows)).round(2),
            "Data use (GB)": random.gamma(3, 60, rows).round(),
            "Support calls": calls,
            "Payment": payment,
            "Late payments": late,
            "Paperless": choose({"Yes": 0.6, "No": 0.4}),
            "Satisfaction (1-10)": np.where(random.random_sample(rows) < 0.12, np.nan, satisfaction),
            "Churn": left,
        }
    )


def history() -> pd.DataFrame:
    frame = customers(KNOWN + OPEN, 10_000, seed=2026)
    return frame.assign(Churn=frame.Churn.where(frame.index < KNOWN, ""))


def current() -> pd.DataFrame:
    """With what a caller needs. No telephone has such a number."""
    frame, random = customers(CURRENT, 20_000, seed=2027), np.random.RandomState(1)
    frame["Phone"] = [f"0000 {number:06d}" for number in random.permutation(CURRENT)]
    frame["Opted out"] = np.where(random.random_sample(CURRENT) < 0.06, "Yes", "No")
    return frame


def write(frame: pd.DataFrame, path: Path, subject: str = "customers") -> None:
    with pd.ExcelWriter(path, engine="xlsxwriter", date_format="yyyy-mm-dd") as writer:
        writer.book.set_properties({"title": f"Synthetic {subject}", "created": datetime(2026, 1, 1)})
        frame.to_excel(writer, sheet_name=subject.capitalize(), index=False, startrow=2, freeze_panes=(3, 0))
        sheet = writer.sheets[subject.capitalize()]
        sheet.write("A1", f"Synthetic {subject}: made by a program, for trying reportgen")
        sheet.set_column(0, frame.shape[1] - 1, 18)


if __name__ == "__main__":
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("churn.xlsx")
    write(history(), path)
    write(current().drop(columns="Churn"), path.with_name("current.xlsx"))
