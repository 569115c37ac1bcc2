"""The form is made from Settings, and a refusal is put in its words."""

import re

import pytest

from reportgen.app.fields import FIELDS, as_settings
from reportgen.app.messages import field_for, reworded
from reportgen.app.purposes import PURPOSES, WORDS
from reportgen.config.settings import ABOUT
from reportgen.config.sources import settings_for
from tests.app.visitors import ROOT


def said(message):
    return "".join(f"[{text}]" if field else text for text, field in reworded(message))


def test_every_setting_has_a_labelled_field_but_those_that_the_page_settles(visitor, csv):
    assert set(ABOUT) - set(FIELDS) == {"out", "templates", "formats", "quiet", "decision"}
    assert {name for purpose in PURPOSES.values() for name in purpose.asks} <= set(WORDS) <= set(FIELDS)
    html = visitor.upload({"a.csv": csv}).html
    wanted = {name for name in FIELDS if "build" in ABOUT[name].commands} - {"sheet"}
    assert sorted(re.findall(r'id="field-(\w+)"', html)) == sorted(wanted)
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    assert not re.search(r"--[a-z]", html)


def test_answers_become_settings():
    answers = {
        "intent": ["campaign"],
        "success_rate": [" 7 %"],
        "day_first": ["false"],
        "firth": ["true"],
        "seed": [""],
        "exclude": ["A", "B"],
        "blank": ["-1\r\n\r\nAge=999"],
        "labels": ["A = Age in years"],
        "skip": ["Opted out", "=", "Yes", "", "=", ""],
        "miss_cost": ["5"],
    }
    settings = settings_for("build", as_settings("build", answers))
    assert settings.typed == {*answers, "decision"} - {"intent", "seed", "miss_cost"}
    assert (settings.success_rate, settings.day_first, settings.firth) == (0.07, False, True)
    assert (settings.exclude, settings.blank) == (("A", "B"), ("-1", "Age=999"))
    assert (settings.labels, settings.skip) == ({"A": "Age in years"}, ("Opted out = Yes",))
    lending = as_settings("build", {**answers, "intent": ["approve"]})
    assert (lending["decision"], lending["miss_cost"]) == ("approve", "5") and "skip" not in lending


@pytest.mark.parametrize(
    "message, words, field",
    [
        ("Say which value with --event VALUE.", "Say which value under [Value to predict].", "event"),
        (
            'If so, add --count "Freq". If not, --exclude it.',
            'If so, put "Freq" in [Count]. If not, [Exclude] it.',
            "count",
        ),
        ('--cutoff "x" is no rule.', '"x" in [Cutoff] is no rule.', "cutoff"),
        ("Say which with --day-first or --month-first.", "Say which under [Day first].", "day_first"),
        ("Name it, as in --encoding cp1252.", "Name it, such as cp1252 in [Encoding].", "encoding"),
        ("Or repeat --sheet to combine them.", "Or tick several under [Sheet] to combine them.", "sheet"),
        ("The disk is full. Choose another --out.", "The disk is full. ", None),
        ('It holds "--event" and "a. B --out".', 'It holds "--event" and "a. B --out".', None),
        ('There is no column "Gone".', 'There is no column "Gone".', "exclude"),
        ("The logo is not a picture.", "The logo is not a picture.", "logo"),
    ],
)
def test_a_refusal_finds_its_field(message, words, field):
    assert said(message) == words
    assert field_for(message, {"exclude": ["Gone"]}, FIELDS) == field


def test_no_flag_in_any_message_of_the_jobs_reaches_the_page():
    sources = [path for path in (ROOT / "reportgen").rglob("*.py") if path.stem not in ("cli", "slips")]
    text = "\n".join(path.read_text("utf-8") for path in sources if "app" not in path.relative_to(ROOT).parts)
    flags = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)) - {"--help"}
    assert len(flags) > 25
    assert [flag for flag in flags if "--" in said(f"It failed. Use {flag}.")] == []
