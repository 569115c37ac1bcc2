"""Did it work? Later outcomes against the control group."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import reportgen
from reportgen.metrics.effect import newcombe
from tests.support.samples import customers, section, statuses

OPEN = customers(1000, seed=12).assign(**{"Customer ID": [f"{number:06d}" for number in range(1000)]})
MONEY = {"contact_cost": 10, "event_value": 200, "success_rate": 0.25}


def listed(plain, table=OPEN, **settings):
    return reportgen.score(plain, table.drop(columns="Left"), formats="none", **{"contacts": 300, **settings})


@pytest.fixture(scope="module")
def campaign(plain):
    return listed(plain, control=0.25, aim="fewer", **MONEY)


@pytest.fixture(scope="module")
def later(campaign):
    """Contact keeps half of those who would have left."""
    kept = (campaign.scores.group == "contact") & (OPEN.Noise > 0)
    return OPEN[["Customer ID"]].assign(Left=OPEN.Left.mask(kept, "No"))


@pytest.mark.parametrize(
    ("counts", "interval"),
    [
        ((56, 70, 48, 80), (0.0524, 0.3339)),
        ((9, 10, 3, 10), (0.1705, 0.8090)),
        ((5, 56, 0, 29), (-0.0381, 0.1926)),
        ((0, 10, 0, 20), (-0.1611, 0.2775)),
        ((10, 10, 0, 20), (0.6791, 1)),
    ],
)
def test_newcombes_examples(counts, interval):
    """Statistics in Medicine 17 (1998), 873–890, table II, method 10."""
    assert newcombe(*counts)[1:] == pytest.approx(interval, abs=5e-5)


def test_the_effect_and_the_money_by_hand(campaign, later):
    effect = reportgen.follow_up(campaign, later.sample(frac=1, random_state=0)).results["effect"]
    events = (later.Left == "Yes").groupby(campaign.scores.group).sum()
    assert (effect["contact"], effect["control"]) == (
        {"rows": 300, "events": events["contact"]},
        {"rows": 100, "events": events["control"]},
    )
    prevented = 3 * events["control"] - events["contact"]
    assert [effect[key] for key in ("difference", "successes", "success_rate", "profit")] == pytest.approx(
        [-prevented / 300, prevented, prevented / (3 * events["control"]), 200 * prevented - 3000]
    )
    assert effect["low"] < effect["difference"] < effect["high"] < 0


def test_a_campaign_that_did_nothing_shows_nothing(campaign):
    effect = reportgen.follow_up(campaign, OPEN).results["effect"]
    assert effect["low"] < 0 < effect["high"]


def test_the_aim_of_more_events_turns_the_gain_round(campaign, later):
    fewer, more = (
        reportgen.follow_up(campaign, later, aim=aim).results["effect"] for aim in ("fewer", "more")
    )
    assert (more["successes"], more["success_rate"]) == (-fewer["successes"], 0)


def test_the_model_is_judged_on_those_left_alone_with_the_control_group_for_the_top(campaign, later):
    report = reportgen.follow_up(campaign, later)
    alone = campaign.scores[campaign.scores.group != "contact"]
    weights = np.where(alone.group == "control", 4, 1)
    expected = roc_auc_score(later.Left[alone.index] == "Yes", alone.probability, sample_weight=weights)
    assert report.results["performance"]["new"]["auc"] == pytest.approx(expected)
    assert report.verdict == "use"


def test_outcomes_for_the_top_alone_give_the_effect_and_no_judgement_of_the_model(campaign, later):
    report = reportgen.follow_up(campaign, later[campaign.scores.group != ""])
    assert report.results["effect"] == reportgen.follow_up(campaign, later).results["effect"]
    assert (statuses(report)["still-ranks"], report.verdict) == ("skipped", "use")


def test_missing_repeated_and_strange_identifiers_are_counted(campaign, later):
    gone = campaign.scores.index[campaign.scores.group == "control"][:15]
    strangers = pd.DataFrame({"Customer ID": ["999998", "999999", None], "Left": "Yes"})
    report = reportgen.follow_up(campaign, pd.concat([later.drop(gone), later.drop(gone)[:7], strangers]))
    results = report.results
    assert results["missing"] == {"others": 0, "contact": 0, "control": 15}
    assert (results["repeated"], results["strangers"], statuses(report)["matched"]) == (7, 3, "warn")
    assert results["effect"] == reportgen.follow_up(campaign, later.drop(gone)).results["effect"]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda t: pd.concat([t.assign(Left="Yes")[:1], t.assign(Left="No")]), "both outcomes"),
        (lambda t: t.assign(**{"Customer ID": "K" + t["Customer ID"]}), "written alike"),
        (lambda t: t.assign(Left=t.Left.replace("No", "Stayed")), "--non-event"),
        (lambda t: t[t.Left == "Yes"], "one outcome"),
        (lambda t: t.assign(Left=t.Left.where(t.Left == "No")), "one outcome"),
        (lambda t: t.assign(Left=None), "--target"),
        (lambda t: t.rename(columns={"Customer ID": "Who"}), "Customer ID"),
    ],
)
def test_what_would_have_to_be_guessed_is_refused(campaign, later, spoil, words):
    with pytest.raises(reportgen.Refusal, match=words):
        reportgen.follow_up(campaign, spoil(later))


def test_whole_numbers_match_with_a_decimal_point_too(campaign, later):
    respelt = later.assign(**{"Customer ID": later["Customer ID"] + ".0"})
    assert (
        reportgen.follow_up(campaign, respelt).results["effect"]
        == reportgen.follow_up(campaign, later).results["effect"]
    )


def test_other_names_and_words_can_be_given(campaign, later):
    renamed = pd.DataFrame(
        {"Who": later["Customer ID"], "Fate": later.Left.map({"Yes": "Gone", "No": "Here"})}
    )
    found = reportgen.follow_up(campaign, renamed, id="Who", target="Fate", event="Gone")
    assert found.results["effect"] == reportgen.follow_up(campaign, later).results["effect"]


def test_without_a_control_group_no_effect_is_claimed(plain, later):
    report = reportgen.follow_up(listed(plain, **MONEY), later)
    assert [report.results["effect"][key] for key in ("difference", "successes", "profit")] == [None] * 3
    assert (statuses(report)["control"], statuses(report)["still-ranks"]) == ("warn", "skipped")


def test_a_list_without_an_identifier_is_refused(plain, later):
    with pytest.raises(reportgen.Refusal, match="--id"):
        reportgen.follow_up(listed(plain, OPEN.drop(columns="Customer ID")), later)
    with pytest.raises(reportgen.Refusal, match="--control needs a column that identifies"):
        listed(plain, OPEN.drop(columns="Customer ID"), control=0.25)


def test_a_customer_who_stood_twice_in_the_file_is_followed_up_once(plain, campaign, later, tmp_path):
    twice = listed(plain, pd.concat([OPEN, OPEN[:400]]), control=0.25, aim="fewer", **MONEY)
    expected = reportgen.follow_up(campaign, later).results["effect"]
    assert reportgen.follow_up(twice, later).results["effect"] == expected
    assert reportgen.follow_up(twice.save(tmp_path), later).results["effect"] == expected


@pytest.mark.parametrize("name", ["Left", "Missed booking", "Took offer", "Purchased"])
def test_without_an_aim_the_difference_is_given_and_no_verdict_on_it(plain, later, name):
    unsaid = listed(plain, control=0.25, **MONEY)
    report = reportgen.follow_up(unsaid, later.rename(columns={"Left": name}), target=name, event="Yes")
    effect = report.results["effect"]
    assert effect["high"] < 0 and [effect[key] for key in ("aim", "success_rate", "profit")] == [None] * 3
    assert statuses(report)["aim"] == "warn"
    assert "worked" not in section(report, "Summary").finding and report.workbook()


def test_an_outcome_under_another_name_needs_its_event(campaign, later, tmp_path):
    stayed = later[["Customer ID"]].assign(Stayed=later.Left.map({"Yes": "No", "No": "Yes"}))
    (config := tmp_path / "build.toml").write_text('target = "Left"\nevent = "Yes"')
    for given in ({}, {"config": config}):
        with pytest.raises(reportgen.Refusal, match="--event"):
            reportgen.follow_up(campaign, stayed, target="Stayed", **given)
    found = reportgen.follow_up(campaign, stayed, target="Stayed", event="No")
    assert found.results["effect"] == reportgen.follow_up(campaign, later).results["effect"]


def test_a_folder_is_followed_up_and_the_result_verifies_without_it(campaign, later, tmp_path, command):
    later.to_csv(file := tmp_path / "later.csv", index=False)
    folder, out = campaign.save(tmp_path / "list"), tmp_path / "result"
    assert command("follow-up", folder, file, "--out", out, "--formats", "xlsx,html")[0] == 0
    assert reportgen.follow_up(folder, file).results == reportgen.follow_up(campaign, file).results
    assert "000123" not in (out / "report.html").read_text("utf-8")
    scores = (folder / "scores.csv").read_bytes()
    (folder / "scores.csv").write_bytes(scores.replace(b",control", b",contact", 1))
    with pytest.raises(reportgen.Refusal, match="has changed"):
        reportgen.follow_up(folder, file)
    assert reportgen.verify(out, file).differences == []
    later.assign(Left="No").to_csv(file, index=False)
    assert any("effect" in line or "results.json" in line for line in reportgen.verify(out, file).differences)
