"""Repairs go by their codes, and every word of ours about an input can be given in the reader's language."""

import pickle
import re
from typing import get_args

import pandas as pd
import pytest

from reportgen.intake import Notation
from reportgen.intake.phrases import joined, list_label
from reportgen.intake.repairs import MESSAGES, RepairCode
from reportgen.language.current import speaking
from reportgen.language.messages import Label, listed, worded
from tests.intake.samples import column_of, load, save_csv, save_xlsx
from tests.language.pseudo import PSEUDO, scrambled

KEY, OUTCOME, FEE = "κωδ", "έφυγε", "τέλος"
OUTCOMES = [[KEY, OUTCOME], *([f"Κ{number}", number % 2] for number in range(40))]
FEES = [[KEY, FEE], *([f"Κ{number}", 10 * number] for number in range(2, 43))]


def english_in(*texts):
    """Addresses, flags and extensions are the same in every language."""
    with speaking(PSEUDO):
        shown = [re.sub(r"\b[A-Z]\d+|--\w+|\.(csv|xlsx)", "", worded(text)) for text in texts]
    return [text for text in shown if re.search("[A-Za-z]", text)]


def texts_of(table):
    return [table.where, *(text for repair in table.repairs for text in (repair.what, *repair.places))]


def test_each_code_has_a_message_of_its_own():
    assert list(MESSAGES) == list(get_args(RepairCode))
    assert len(set(MESSAGES.values())) == len(MESSAGES)


def test_no_message_depends_on_the_names_of_the_files(tmp_path):
    def said(first, second):
        inputs = save_csv(tmp_path / first, OUTCOMES), save_csv(tmp_path / second, FEES)
        table = load(*inputs, wanted=[OUTCOME], target=OUTCOME, join=KEY)
        return [(repair.code, repair.count, repair.what) for repair in table.repairs]

    assert said("a.csv", "b.csv") == said("c.csv", "d.csv")
    assert said("a.csv", "b.csv") == [
        ("unmatched-rows", 2, f"Rows without a match in a joined table were left blank in {FEE}"),
        ("unused-rows", 3, "Rows of a joined table that match no row of the main table were left out"),
    ]


@pytest.mark.slow
def test_sheets_and_their_rows_are_named_in_the_readers_language(tmp_path):
    path = save_xlsx(tmp_path / "α.xlsx", {"ένα": [["τίτλος"], [], *OUTCOMES], "δύο": FEES})
    alone = load(path, wanted=[OUTCOME])
    assert [repair.code for repair in alone.repairs] == ["sheet-to-join", "rows-above-header"]
    both = load(path, wanted=[OUTCOME], join=KEY, target=OUTCOME)
    assert both.repairs[0].places == ("ένα!row 1",)
    assert english_in(*texts_of(alone), *texts_of(both), both.joins[0].other) == []


@pytest.mark.slow
def test_a_data_frame_is_named_in_the_readers_language(tmp_path):
    frame = pd.DataFrame(FEES[1:], columns=FEES[0])
    table = load(save_csv(tmp_path / "α.csv", OUTCOMES), frame, wanted=[OUTCOME], join=KEY, target=OUTCOME)
    assert table.repairs[1].places == ("data frame row 39", "data frame row 40", "data frame row 41")
    missing = table.column(FEE).origin.place(0)
    assert missing == "data frame (no matching row)"
    assert english_in(*texts_of(table), table.sources[1].file, missing) == []
    assert english_in(*(repair.places[0] for repair in pickle.loads(pickle.dumps(table.repairs)))) == []


@pytest.mark.slow
def test_a_mixture_and_a_unit_of_time_are_in_the_readers_language(tmp_path):
    mixture = column_of(tmp_path, ["$5", "$6", "¥7"] * 9).mixture
    assert (mixture, english_in(mixture)) == ("mixes the currencies $ and ¥", [])
    with speaking(PSEUDO):
        assert worded(Notation(unit="minutes", duration=True).shown_unit) == scrambled("minutes")
        assert worded(Notation(unit="minutes").shown_unit) == "minutes"  # the file's own word


@pytest.mark.parametrize("size", [1, 2, 6, 7])
def test_a_list_that_is_worded_later_reads_as_any_other(size):
    items = [f"{{{number}}}" for number in range(size)]
    assert list_label(items) == listed(items)


def test_braces_in_a_name_are_no_slots():
    assert worded(joined(["{a}.csv ", Label("row {number}", number="2")])) == "{a}.csv row 2"
