"""Reading leaves its caller's process as it was."""

import csv
import locale
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

from tests.intake.samples import HEADER, content, customers, load, save_csv, save_xlsx

CLEAN = [HEADER, *customers(60)]


def shared_state():
    return {
        "field limit": csv.field_size_limit(),
        "dialects": csv.list_dialects(),
        "warnings": list(warnings.filters),
        "floating-point errors": np.geterr(),
        "random numbers": np.random.get_state()[1].tolist(),
        "threads": (pa.cpu_count(), pa.io_thread_count()),
        "locale": locale.setlocale(locale.LC_ALL),
        "folder": Path.cwd(),
    }


@pytest.fixture
def small_field_limit():
    before = csv.field_size_limit(3)
    yield
    csv.field_size_limit(before)


def test_no_format_changes_anything(tmp_path):
    frame = pd.DataFrame(CLEAN[1:], columns=HEADER)
    frame.to_parquet(tmp_path / "in.parquet")
    pyreadstat.write_sav(frame, tmp_path / "in.sav")
    save_xlsx(tmp_path / "in.xlsx", CLEAN)
    save_csv(tmp_path / "in.csv", [*CLEAN, ["x" * 200_000, 1]], encoding="cp1252")
    before = shared_state()
    for source in (frame, *tmp_path.iterdir()):
        content(load(source))
        assert shared_state() == before, source


def test_the_callers_own_field_limit_neither_counts_nor_changes(tmp_path, small_field_limit):
    table = load(save_csv(tmp_path / "in.csv", [*CLEAN, ["x" * 200_000, 1]]))
    assert content(table)[-1] == ["x" * 200_000, 1, None, None, None]
    assert csv.field_size_limit() == 3
