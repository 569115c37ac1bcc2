"""Nothing is accepted and then ignored, and nothing is guessed in silence."""

import warnings

import pandas as pd
import pytest

import reportgen
from tests.support.samples import customers, quick

TABLE = customers(400).assign(Part=["train", "test"] * 200, Day=pd.date_range("2025-01-01", periods=400))


@pytest.fixture
def file(tmp_path):
    TABLE.to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


IGNORED = [
    ("test_size", 0.2, {"split": "Part"}),
    ("seed", 5, {"date": "Day"}),
    ("folds", 3, {"split": "Part"}),
    ("sheet", "Data", {"test_size": 0.3}),
    ("join", "Customer ID", {"test_size": 0.3}),
    ("max_p", 0.2, {"feature": "Months", "test_size": 0}),
    ("base_points", 500, {"test_size": 0.3}),
    ("value_times", 12, {"test_size": 0.3}),
    ("contacts", 50, {"decision": "approve", "test_size": 0.3}),
    ("control", 0.1, {"test_size": 0.3}),
]


@pytest.mark.parametrize(("name", "value", "others"), IGNORED, ids=[name for name, *_ in IGNORED])
def test_a_flag_without_effect_is_refused_but_a_settings_file_may_hold_it(file, name, value, others):
    with pytest.raises(reportgen.Refusal, match=f"--{name.replace('_', '-')} would have no effect"):
        reportgen.build(file, "Left", **{name: value}, **others)
    (config := file.with_name("s.toml")).write_text(f"{name} = {value!r}")
    report = reportgen.build(file, "Left", config=config, formats="none", **others)
    assert list(report.run.ignored) == [name]
    again = reportgen.build(file, config=report.save(file.with_name("out")) / "settings.toml")
    assert again.results == report.results


def test_a_builds_settings_serve_to_score_a_file_without_outcomes(file):
    folder = quick(file, event="Yes", exclude="Noise", segment="Region", contacts=9).save(
        file.with_name("out")
    )
    later = TABLE.drop(columns=["Left", "Noise"])
    assert reportgen.score(folder, later, config=folder / "settings.toml").results["plan"]["contacts"] == 9


def test_predict_warns_once_with_the_columns_and_counts(plain):
    rows = pd.DataFrame({"Months": [5, "?!", 9], "Spend": 400, "Plan": ["Tin", "Lead", "Gold"]})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plain.model.predict(rows[2:])
        assert caught == []
        plain.model.predict(rows)
    assert [warning.category for warning in caught] == [reportgen.GuessedValues]
    assert all(
        words in str(caught[0].message) for words in ("Plan is rare or new in 2", "Months is unreadable in 1")
    )


def test_a_model_remembers_its_decimal_mark_and_its_dialect(tmp_path):
    table = TABLE[["Left"]].assign(Spend=(TABLE.Spend / 100).map("{:.3f}".format).str.replace(".", ","))
    table.to_csv(file := tmp_path / "in.csv", index=False, sep=";")
    built = quick(file, decimal=",", sql_dialect="spark", feature="Spend")
    folder = built.save(tmp_path / "built")
    assert reportgen.load_model(folder).predict(file).tolist() == built.scores.probability.tolist()
    scored = reportgen.score(folder, file, formats="none").save(tmp_path / "scored")
    assert (scored / "model.sql").read_bytes() == (folder / "model.sql").read_bytes()


def test_without_a_target_the_likely_columns_are_listed():
    with pytest.raises(reportgen.Refusal, match='"Left" and "Part"'):
        reportgen.build(TABLE)
