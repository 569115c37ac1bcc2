"""Drift is that of the rows that are new to the model, whatever else the file holds."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.cli import printout
from reportgen.report.document import KeyFigures
from tests.support.loans import CARD, loans
from tests.support.samples import message, quick, section, statuses

pytestmark = pytest.mark.filterwarnings("ignore::reportgen.GuessedValues")
OLD, ALIKE = loans(3000), loans(150, seed=1).assign(Left=None)
SHIFTED = ALIKE.assign(Term=60, Home=ALIKE.Home.mask(ALIKE.index < 30, "Boat"))
CHECKS = ("score-drift", "variable-drift", "unfamiliar-values")


def stacked(*tables):
    return pd.concat(tables, ignore_index=True)


def drift_checks(report):
    return [statuses(report)[code] for code in CHECKS]


@pytest.fixture(scope="module")
def card():
    return quick(OLD, **CARD)


@pytest.fixture(scope="module")
def whole_card():
    return quick(OLD, test_size=0, **CARD)


@pytest.mark.parametrize("dropped", [[], ["Loan ID"]], ids=["with identifiers", "without"])
@pytest.mark.parametrize("outcomes", [None, loans(150, seed=1).Left], ids=["open", "settled"])
def test_training_and_test_rows_do_not_hide_a_shift(tmp_path, dropped, outcomes):
    old, new = OLD.drop(columns=dropped), SHIFTED.assign(Left=outcomes).drop(columns=dropped)
    built = quick(old, **CARD)
    report, alone = (reportgen.score(built, table, formats="none") for table in (stacked(old, new), new))
    assert report.results["drift"] == alone.results["drift"]
    assert report.results["drift_rows"] == {"rows": 150, "which": "new"}
    assert drift_checks(report) == ["warn"] * 3
    assert "20% of the 150 new rows" in message(report, "unfamiliar-values")
    assert "the 150 rows" in section(report, "Drift").guide
    assert report.scores.in_test[:3000].tolist() == (built.scores["sample"] == "test").tolist()
    assert reportgen.verify(report.save(tmp_path), stacked(old, new)).differences == []


def test_new_rows_like_the_old_pass(card):
    assert drift_checks(reportgen.score(card, stacked(OLD, ALIKE))) == ["pass"] * 3


def test_a_few_new_rows_are_too_few_however_long_the_file(card):
    report = reportgen.score(card, stacked(OLD, ALIKE[:20]))
    assert statuses(report)["score-drift"] == "skipped"
    assert section(report, "Drift").finding.startswith("With only 20 new rows")


def test_the_builds_own_file_is_not_called_stable(card):
    report = reportgen.score(card, OLD)
    assert report.results["drift_rows"] == {"rows": 3000, "which": "built"}
    assert drift_checks(report)[:2] == ["skipped"] * 2
    assert section(report, "Drift").finding.startswith("None of these")


@pytest.mark.parametrize(("size", "rows", "which"), [(150, 150, "open"), (20, 3020, "unknown")])
def test_a_lone_model_goes_by_the_open_rows_if_they_are_enough(card, tmp_path, size, rows, which):
    (tmp_path / "model.json").write_text(card.model.to_json(), "utf-8")
    report = reportgen.score(tmp_path, stacked(OLD, SHIFTED[:size]))
    assert report.results["drift_rows"] == {"rows": rows, "which": which}
    assert (statuses(report)["score-drift"] == "warn") == (which == "open")
    assert ("could hide" in message(report, "seen-rows")) == (which == "unknown")


@pytest.mark.parametrize(("role", "status"), [("count", "warn"), ("weight", "skipped")])
def test_new_rows_count_for_their_amounts(role, status):
    old, new = (table.assign(Size=table.index % 5) for table in (OLD, SHIFTED[:80]))
    built = quick(old, **{role: "Size"})
    report, alone = reportgen.score(built, stacked(old, new)), reportgen.score(built, new)
    assert report.drift.psi.tolist() == pytest.approx(alone.drift.psi.tolist())
    assert statuses(report)["score-drift"] == status


def test_learnt_rows_do_not_hide_a_shift_in_a_period(whole_card):
    table = stacked(OLD, SHIFTED).assign(
        Month=lambda table: np.where(table.index < 200, "2025-01", "2025-02")
    )
    report = reportgen.score(whole_card, table, period="Month")
    assert [(p["rows"], p["problems"]) for p in report.results["periods"]] == [(150, ["shifted"])]


def test_learnt_outcomes_are_not_called_missing(whole_card):
    assert "learnt from" in message(reportgen.score(whole_card, stacked(OLD, ALIKE)), "balanced-file")
    assert message(reportgen.score(whole_card, ALIKE), "balanced-file") == "The file has no outcomes."


def test_the_approval_rate_says_whom_it_is_of(card, whole_card):
    among = "the 150 loans"
    for model in (whole_card, card):
        report = reportgen.score(model, stacked(OLD, ALIKE))
        figures = next(block for block in section(report, "Summary").blocks if isinstance(block, KeyFigures))
        assert among in figures.figures[0].label
        printed = "\n".join(printout.lines(report.run, Path()))
        assert among in printed and "150 new, 3,000 from the model's build" in printed
