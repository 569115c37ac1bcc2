import json
from pathlib import Path

import pandas as pd
import pytest

import reportgen

FORMAT_1, FORMAT_2 = (Path(__file__).with_name(name) for name in ("format_1", "format_2"))


@pytest.mark.filterwarnings("ignore::reportgen.GuessedValues")
def test_a_model_of_format_1_still_gives_its_scores():
    """These files are frozen. A later format adds a folder; it never rewrites this one."""
    expected = pd.read_csv(FORMAT_1 / "expected.csv").probability.tolist()
    assert reportgen.load_model(FORMAT_1).predict(FORMAT_1 / "rows.csv") == pytest.approx(expected, abs=1e-12)
    assert reportgen.score(FORMAT_1, FORMAT_1 / "rows.csv").scores.probability.tolist() == pytest.approx(
        expected
    )


@pytest.mark.parametrize("name", ["model", "scorecard"])
def test_a_model_of_format_2_still_gives_its_scores(name):
    """Frozen likewise. Between them they hold a code, a unit, a decimal comma, a combination and points."""
    expected = pd.read_csv(FORMAT_2 / "expected.csv")
    scores = reportgen.score(FORMAT_2 / f"{name}.json", FORMAT_2 / "rows.csv").scores
    assert scores.probability.tolist() == pytest.approx(expected[name].tolist(), abs=1e-12)
    assert name == "model" or scores.points.tolist() == expected.points.tolist()


def test_a_model_survives_its_file(plain, tmp_path):
    (tmp_path / "m.json").write_text(plain.model.to_json(), "utf-8")
    assert reportgen.load_model(tmp_path / "m.json") == plain.model


def first(model, form):
    return next(variable for variable in model["variables"] if variable["form"] == form)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda model: model.update(format=4), "format 4"),
        (lambda model: model.pop("format"), "no format"),
        (lambda model: model.pop("intercept"), "intercept"),
        (lambda model: model.update(intercept=float("nan")), "NaN"),
        (lambda model: first(model, "line").pop("slope"), "has no slope"),
        (lambda model: first(model, "levels")["effects"].pop(), "do not match"),
        (lambda model: first(model, "bands")["cuts"].reverse(), "do not match"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, spoil, words):
    model = json.loads((FORMAT_1 / "model.json").read_text("utf-8"))
    spoil(model)
    (tmp_path / "model.json").write_text(json.dumps(model))
    with pytest.raises(reportgen.Refusal, match=words):
        reportgen.load_model(tmp_path)


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": 1, "inter', b"\x80\x04pickle"])
def test_what_is_no_model_is_refused(tmp_path, content):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(reportgen.Refusal, match="damaged or is not a reportgen model"):
        reportgen.load_model(tmp_path)
