"""Small inputs, and short ways to read them."""

import csv
import zipfile

import numpy as np
import pytest
import xlsxwriter

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.intake import read

HEADER = ["Customer", "Tenure", "Charge", "Plan", "Churn"]


def customers(size=30):
    rng = np.random.default_rng(3)
    return [
        [
            f"K{number:03}",
            int(rng.integers(1, 72)),
            round(float(rng.uniform(200, 2400)), 2),
            ["Basic", "Plus", "Première"][number % 3],
            "Yes" if number % 4 == 1 else "No",
        ]
        for number in range(size)
    ]


def total(rows, column):
    return round(sum(row[column] for row in rows), 2)


def save_csv(path, rows, encoding="utf-8", **options):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return path


def save_xlsx(path, sheets, edit=None):
    """`sheets` is a list of rows, or a dictionary of them. `edit` gets the last sheet."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in (sheets if isinstance(sheets, dict) else {"Data": sheets}).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if edit:
            edit(sheet)
    return path


def save(path, rows):
    return save_xlsx(path, rows) if path.suffix == ".xlsx" else save_csv(path, rows)


def rewrite(path, part, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part] = change(parts[part])
    return save_zip(path, parts)


def save_zip(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def load(*inputs, wanted=("Churn",), **settings):
    return read(inputs, Settings(**settings), wanted)


def refusal(*inputs, **options):
    with pytest.raises(Refusal) as caught:
        load(*inputs, **options)
    return str(caught.value)


def spelled(column):
    return [None if code < 0 else column.spellings[code].as_py() for code in column.codes]


def numbers(column):
    return [None if np.isnan(value) else value for value in column.numbers().tolist()]


def content(table):
    """The names, then the rows, with numbers as numbers."""
    columns = [numbers(column) if column.kind == "number" else spelled(column) for column in table.columns]
    return [table.names, *map(list, zip(*columns, strict=True))]


def repaired(repairs, code):
    """The count and addresses of the one repair that has this code."""
    (repair,) = [repair for repair in repairs if repair.code == code]
    return repair.count, repair.places


def column_of(folder, values, beside=None, delimiter=";", **settings):
    """A column of a text file, with an optional second one from which it can learn."""
    others = beside or ["x"] * len(values)
    rows = [[f"K{n}", *pair] for n, pair in enumerate(zip(values, others, strict=True))]
    path = save_csv(folder / "in.csv", [["Key", "Value", "Other"], *rows], delimiter=delimiter)
    return load(path, wanted=["Value"], **settings).column("Value")
