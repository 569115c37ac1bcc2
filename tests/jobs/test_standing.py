"""A cutoff, a skip and an aim hold until the user changes them, and then the report says so."""

import json

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support.loans import CARD, loans
from tests.support.samples import customers, message, quick, statuses

COSTS = {"false_alarm_cost": 200, "miss_cost": 300}
BAD_MONTH = loans(900, seed=4).assign(Left=lambda table: table.Left.mask(table.index % 3 == 0, "Yes"))


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    return quick(loans(), **CARD, **COSTS).save(tmp_path_factory.mktemp("card"))


@pytest.mark.parametrize(
    "given",
    [COSTS, {"false_alarm_cost": 900, "miss_cost": 100}, {**COSTS, "cutoff": "cost"}, {"cutoff": "0.4"}],
)
def test_costs_price_the_signed_cutoff_and_never_move_it(card, given):
    report = reportgen.score(card, BAD_MONTH, **given)
    assert report.results["cutoff"] == {"value": 0.4, "rule": "model"} and "cutoff-moved" not in statuses(
        report
    )


def test_the_builds_own_settings_give_the_loss_that_its_cutoff_made(card):
    report = reportgen.score(card, BAD_MONTH, config=card / "settings.toml")
    bad = (BAD_MONTH.Left == "Yes")[report.scores.probability < 0.4]
    assert report.results["strategy"]["profit"] == 200 * (~bad).sum() - 300 * bad.sum()


def test_a_model_that_does_not_record_its_rule_keeps_its_cutoff_too(card, tmp_path):
    stored = json.loads((card / "model.json").read_bytes()) | {"cutoff_rule": None}
    (tmp_path / "model.json").write_text(json.dumps(stored), "utf-8")
    assert (
        reportgen.score(tmp_path, BAD_MONTH, config=card / "settings.toml").results["cutoff"]["value"] == 0.4
    )
    moved = reportgen.score(tmp_path, BAD_MONTH, cutoff="ks", formats="none")
    assert moved.results["cutoff"]["rule"] == "ks"
    assert reportgen.verify(moved.save(tmp_path / "moved"), BAD_MONTH).differences == []


@pytest.mark.parametrize(("cutoff", "status"), [("0.25", "note"), ("f1", "warn")])
def test_another_cutoff_is_said_and_one_fitted_to_the_outcomes_warns(card, cutoff, status):
    report = reportgen.score(card, BAD_MONTH, cutoff=cutoff)
    assert statuses(report)["cutoff-moved"] == status and "0.4" in message(report, "cutoff-moved")


def test_a_negative_answer_earns_what_a_blank_does_where_training_had_none(card):
    rows = pd.DataFrame({"Term": [-1, -250.5, None, 6], "Debt": 20, "Home": "Owns"})
    scores = reportgen.score(card, rows).scores
    assert scores.points[0] == scores.points[1] == scores.points[2] < scores.points[3]
    signed = quick(loans().assign(Term=lambda table: table.Term - 30), **CARD)
    assert reportgen.score(signed, rows).scores.points[1] > reportgen.score(signed, rows).scores.points[2]


REFUSED = np.resize(["No", "No", "No", "Yes"], 800)
OPEN = customers(800, seed=6).drop(columns="Left").assign(Refused=REFUSED)


@pytest.fixture(scope="module")
def model():
    return quick(customers(800).assign(Refused=REFUSED), skip="Refused = Yes", aim="fewer")


def unlisted(report):
    return report.scores["rank"].isna().tolist()


def test_a_further_skip_adds_to_the_models(model):
    report = reportgen.score(model, OPEN, skip="Months < 9")
    assert unlisted(report) == ((OPEN.Refused == "Yes") | (OPEN.Months < 9)).tolist()


@pytest.mark.parametrize(
    "table",
    [OPEN.rename(columns={"Refused": "Refuses"}), OPEN.assign(Refused=np.resize(["ok", "stop"], 800))],
)
def test_a_list_is_refused_where_the_models_skip_cannot_be_checked(model, table):
    with pytest.raises(reportgen.Refusal, match="--skip none"):
        reportgen.score(model, table)


def test_a_file_that_gives_no_list_needs_no_skip(model):
    assert reportgen.score(model, customers(800, seed=6)).results["judged"] == "new"


def test_lifted_skips_are_said_and_the_folder_repeats_the_run(model, tmp_path):
    report = reportgen.score(model, OPEN, skip=["none", "Months < 9"], formats="none")
    assert unlisted(report) == (OPEN.Months < 9).tolist() and "Refused = Yes" in message(
        report, "skips-lifted"
    )
    assert reportgen.verify(report.save(tmp_path), OPEN).differences == []


def test_the_aim_goes_from_the_build_through_the_list_to_the_follow_up(model):
    campaign = reportgen.score(model, OPEN, contacts=150, control=0.3)
    assert reportgen.follow_up(campaign, customers(800, seed=6)).results["effect"]["aim"] == "fewer"


def test_several_values_are_the_event_now_and_later(tmp_path):
    table = customers(900)
    grades = table.Left.map({"Yes": "Late", "No": "Paid"}).mask(
        (table.Left == "Yes") & (table.Noise > 0), "Lost"
    )
    built = quick(table.assign(Left=grades), event=["Late", "Lost"])
    assert built.scores.actual.tolist() == (table.Left == "Yes").tolist()
    later = reportgen.score(built.save(tmp_path), table.assign(Left=grades))
    assert later.scores.actual.tolist() == (table.Left == "Yes").tolist()
    assert reportgen.verify(tmp_path, table.assign(Left=grades)).differences == []
    with pytest.raises(reportgen.Refusal, match="only some"):
        reportgen.score(tmp_path, table.assign(Left=grades), event="Lost")


@pytest.mark.parametrize(
    ("rows", "keep", "status"),
    [(800, (), "pass"), (760, (), "note"), (300, (), "warn"), (300, "Plan", "note")],
)
def test_a_join_that_mostly_fails_warns_until_it_is_confirmed(rows, keep, status):
    table = customers(800)
    tables = [table.drop(columns="Plan"), table[["Customer ID", "Plan"]][:rows]]
    built = quick(tables, join="Customer ID", keep=keep)
    assert statuses(built)["unmatched"] == status
    assert statuses(reportgen.score(built, tables, join="Customer ID"))["unmatched"] == status


@pytest.mark.parametrize("every", [1000, 20], ids=["a stray", "a code"])
def test_a_minus_one_in_training_does_not_open_the_best_band_to_other_negatives(every):
    table = loans()
    table["Term"] = (table.Term // 12).mask(table.index % every == 7, -1)
    rows = pd.DataFrame({"Term": [-2, None, 0], "Debt": 20, "Home": "Owns"})
    points = reportgen.score(quick(table, **CARD), rows).scores.points
    assert points[0] == points[1] < points[2]


def test_a_later_run_keeps_the_models_title_and_look_unless_it_is_given_others(tmp_path):
    built = quick(customers(600), title="Spring", currency="£", colour="#336600").save(tmp_path / "model")
    later = reportgen.score(built, OPEN, currency="", formats="none")
    assert (later.run.settings.title, later.run.settings.currency, later.run.settings.colour) == (
        "Spring",
        "",
        "#336600",
    )
    assert reportgen.verify(later.save(tmp_path / "later"), OPEN).differences == []


def test_a_stored_look_is_checked_and_never_names_a_file(model, tmp_path):
    (secret := tmp_path / "logo.png").write_bytes(b"not for the report")
    stored = json.loads(model.model.to_json())
    (tmp_path / "model.json").write_text(json.dumps(stored | {"look": {"logo": str(secret)}}), "utf-8")
    assert reportgen.score(tmp_path, OPEN).run.settings.logo is None
    (tmp_path / "model.json").write_text(json.dumps(stored | {"look": {"colour": "red;}"}}), "utf-8")
    with pytest.raises(reportgen.Refusal, match="colour"):
        reportgen.score(tmp_path, OPEN)
