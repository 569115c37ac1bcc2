"""What may be written out as an identifier, and what never reaches a file that gets passed around."""

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import reportgen
from tests.render.excel.recalculation import filled_cells, opened
from tests.support.samples import customers, fates, quick, with_outcome

TABLE = customers(400).drop(columns="Customer ID")
DIGITS = np.random.RandomState(8).randint(10**7, 10**8, 400, dtype=np.int64)


def card(number):
    """With the check digit of ISO 7812."""
    doubled = [int(digit) * (2 - at % 2) for at, digit in enumerate(str(number)[::-1])]
    return f"{number}{-sum(value // 10 + value % 10 for value in doubled) % 10}"


def fate(name, values):
    report = quick(TABLE.assign(**{name: values}), max_combinations=0)
    return fates(report)[name], bool(report.scores.id.notna().any())


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Asiakasnumero", DIGITS),
        ("会員番号", np.random.RandomState(0).permutation(900)[:400] + 5000),
        ("Номер договора", [f"Д-{number}" for number in DIGITS]),
    ],
)
def test_an_account_number_is_the_identifier_in_any_language(name, values):
    assert fate(name, values) == ("identifier", True)


PRIVATE = {
    "Ref": [card(5 * 10**14 + number) for number in DIGITS],
    "Paid with": [f"5500-XXXX-XXXX-{number:04d}" for number in range(400)],
    "Member ID": [f"{n // 10**5}-{n % 97:02d}-{n % 10**4:04d}" for n in DIGITS],
    "Konto": [f"DE{n % 90 + 10}50010517{n:010d}" for n in DIGITS],
    "Steuer-ID": DIGITS + 10**10,
    "Numéro de sécurité sociale": DIGITS + 10**14,
    "TC Kimlik No": DIGITS + 10**10,
    "Reach": [f"+3161{number}" for number in DIGITS],
    "Contact": [f"079{number}" for number in DIGITS],
}


@pytest.mark.parametrize("name", PRIVATE)
def test_a_private_number_is_neither_used_nor_written_out(name):
    assert fate(name, PRIVATE[name]) == ("identifier", False)


def test_a_private_number_is_written_out_when_it_is_asked_for():
    assert quick(TABLE.assign(Ref=PRIVATE["Ref"]), id="Ref").scores.id.tolist() == PRIVATE["Ref"]


@pytest.mark.parametrize(
    ("name", "step", "start"),
    [("Salary", 173, 20_000), ("Tax paid", 731.37, 100_000), ("Card limit", 3000, 10**6)],
)
def test_an_amount_that_never_repeats_is_a_driver(name, step, start):
    order = np.random.RandomState(0).permutation(400)
    table = with_outcome(TABLE.assign(**{name: (start + step * order).round(2)}), order / 100 - 2.5)
    assert fates(quick(table))[name] is None


def test_a_masked_name_is_no_driver_and_stars_are_a_rating():
    size = 1 + TABLE.Spend.rank().astype(int) // 81
    table = with_outcome(TABLE.drop(columns="Spend"), size - 3)
    assert fates(quick(table.assign(Holder=["X" * (n + 1) for n in size])))["Holder"] == "identifier"
    assert fates(quick(table.assign(Rating=["*" * n for n in size])))["Rating"] is None


def test_a_label_of_few_people_and_a_shown_column_stay_out_of_what_gets_passed_around(tmp_path):
    """Forty rows do not make a label common, if they are those of four people."""
    table = customers(450).assign(Phone=[f"0161 496 {number:04d}" for number in range(450)])
    table.loc[:3, "Plan"], table.loc[10:16, "Region"] = "Papal", "Rockall"
    table["Flag"] = np.where(table.index < 5, "Witness", "Ordinary")
    table = pd.concat([table, *[table[:4]] * 9], ignore_index=True)
    table.loc[400:449, "Left"] = None
    settings = {
        "segment": ["Plan", "Region", "Flag"],
        "keep": ["Plan", "Region"],
        "show": "Phone",
        "no_rows": True,
    }
    folder = quick(table, formats="xlsx,html,pdf", **settings).save(tmp_path)
    texts = {
        path.name: path.read_text("utf-8")
        for path in folder.iterdir()
        if path.suffix not in (".xlsx", ".pdf")
    }
    texts["xlsx"] = " ".join(str(cell.value) for cell in filled_cells(opened(folder / "report.xlsx")))
    texts["pdf"] = " ".join(page.extract_text() for page in PdfReader(folder / "report.pdf").pages)
    assert all("silver" in texts[name].lower() for name in ("xlsx", "pdf", "report.html", "model.sql"))
    assert "0161 496 0420" in texts.pop("scores.csv")
    secrets = ("papal", "rockall", "witness", "0161 496", table["Customer ID"][420].lower())
    assert [(name, word) for name, text in texts.items() for word in secrets if word in text.lower()] == []


def test_a_new_label_of_few_people_stays_out_of_a_scoring_report(plain, tmp_path):
    table = customers(300, seed=5)
    table.loc[:5, "Plan"] = "Papal"
    folder = reportgen.score(plain, table, segment="Plan", formats="html").save(tmp_path)
    assert [p.name for p in folder.iterdir() if "papal" in p.read_text("utf-8").lower()] == []
    assert "rare or new" in (folder / "scores.csv").read_text("utf-8")
