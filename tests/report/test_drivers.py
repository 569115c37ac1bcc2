"""What is said of a driver agrees with the tables and charts beside it."""

import numpy as np
import pandas as pd
import pytest

from reportgen.fitting.pictures import shown_cuts
from reportgen.language.numbers import percent
from reportgen.metrics.ranking import Ranking
from reportgen.report.parts.context import Context
from reportgen.report.parts.top_drivers import top_drivers
from tests.support.samples import quick, section, term, with_outcome

ROWS = 6000


def build(table, log_odds, **settings):
    return quick(with_outcome(table, log_odds), test_size=0, **settings)


def driver(report, name):
    return next(found for found in report.results["model"]["drivers"] if found["name"] == name)


def words(report):
    columns = section(report, "Drivers").blocks[1].columns
    return dict(zip(columns[0].values, columns[-1].values, strict=True))


def test_the_heading_follows_the_chart_even_beside_a_combination():
    random = np.random.RandomState(0)
    table = pd.DataFrame({name: random.choice(["on", "off"], ROWS) for name in ("Alarm", "Bell", "Clock")})
    alarm, bell, clock = (table[name] == "on" for name in table)
    report = build(table, -2 + 1.3 * alarm + 2.5 * (bell & clock))
    drivers = section(report, "Drivers")
    names = drivers.workings[0].columns[0].values[:3]
    first, second, third = (f"“{name}”" if " and " in name else name for name in names)
    assert "“" in first + second + third
    assert drivers.finding.endswith(f": {first}, {second} and {third}.")


def test_the_line_and_the_words_for_a_blank_are_about_the_cases_with_a_value():
    random = np.random.RandomState(0)
    days = random.randint(1, 30, ROWS).astype(float)
    called = random.random_sample(ROWS) < 0.2
    spend = (random.normal(size=ROWS) + 2 * called).round(2)
    table = pd.DataFrame({"Days": np.where(called, days, np.nan), "Spend": spend})
    report = build(table, np.where(called, 0.5 - 0.08 * days, -2.5) + 0.7 * spend, feature=["Days", "Spend"])

    line = term(report, "Days")

    def average(value, more=0):
        rest = report.model.intercept + term(report, "Spend").slope * spend[called]
        return float(np.mean(1 / (1 + np.exp(-rest - line.slope * value - more))))

    for value, chance in driver(report, "Days")["picture"]["curve"]:
        assert chance == pytest.approx(average(value))
    before, after = average(days[called]), average(days[called], line.blank_effect)
    effect = driver(report, "Days")["groups"][-1]["effect"]
    assert (effect["before"], effect["after"]) == pytest.approx((before, after))
    said = f"with an ordinary value, that is from {percent(before)} to {percent(after)}"
    assert said in words(report)["(blank)"]


@pytest.mark.parametrize(
    ("rows", "cuts"),
    [
        ({0: 3200, 1: 300, 2: 110, 3: 40, 4: 15, 10: 2}, (1, 2)),
        ({-2: 100, -1: 100, 0: 3000, 1: 200, 2: 3}, (-1, 0, 1)),
        ({0: 3000, 1: 4, 2: 3}, ()),
        ({0: 1000, 1: 1000, 2: 1000, 3: 1000}, (1, 2, 3)),
    ],
)
def test_a_value_that_most_share_is_parted_from_the_rest(rows, cuts):
    values = np.repeat(list(rows), list(rows.values())).astype(float)
    assert shown_cuts(Ranking.expected(values), 4, 20) == cuts


def test_a_count_that_is_mostly_zero_has_rates_by_value():
    marks = np.random.RandomState(0).geometric(0.5, ROWS) * (np.arange(ROWS) % 8 == 0)
    report = build(pd.DataFrame({"Marks": marks}), 0.6 * marks - 2, feature="Marks")
    rows = section(report, "Drivers").blocks[1].columns[1].values
    assert list(rows[1:3]) == [sum(marks == 0), sum(marks == 1)] and sum(rows[1:]) == ROWS
    assert driver(report, "Marks")["picture"]


@pytest.fixture(scope="module")
def grades():
    sizes = {"A": 1500, "B": 3000, "C": 1300, "D": 150, "E": 40, "odd": 2, None: 3}
    table = pd.DataFrame({"Grade": np.repeat(list(sizes), list(sizes.values()))})
    table = table.sample(frac=1, random_state=0, ignore_index=True)
    return build(table, table.Grade.map({"A": -3, "C": -1, "D": 0.5, "E": -2}).fillna(-2))


def test_the_summary_names_a_small_group_that_is_clearly_worst(grades):
    rates = {group["label"]: percent(group["rate"]) for group in driver(grades, "Grade")["groups"]}
    _, more, less = top_drivers(Context(grades.run), grades.run.figures).columns
    assert (more.values[0], less.values[0]) == (f"D ({rates['D']}), C ({rates['C']})", f"A ({rates['A']})")


def test_a_group_says_which_other_cases_it_took_in(grades):
    said = words(grades)
    assert said["B"] == "The others are compared with this. Includes 3 with a blank and 2 with a rare value"
    assert "for the “B” group, that is from" in said["C"] and "Includes" not in said["C"]
