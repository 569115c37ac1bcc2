"""What is said of a driver agrees with the tables and charts beside it."""

import numpy as np
import pandas as pd
import pytest

from reportgen.fitting.pictures import shown_cuts
from reportgen.language.numbers import PERCENT
from reportgen.metrics.ranking import Ranking
from reportgen.report.document import BarGroups, ReportTable, leaves
from tests.support.samples import quick, section, term, with_outcome

ROWS = 6000


def build(table, log_odds, **settings):
    return quick(with_outcome(table, log_odds), test_size=0, **settings)


def driver(report, name):
    return next(found for found in report.results["model"]["drivers"] if found["name"] == name)


def lines(report, name="Drivers", audience="workbook"):
    """The section's first table as its reader sees it, by each line's label and then by header."""
    blocks = next(each for each in report.document.shown_in(audience) if each.name == name).blocks
    columns = next(block for block in blocks if isinstance(block, ReportTable)).columns
    return {
        label: {column.header: column.format_at(row).show(column.values[row]) for column in columns[1:]}
        for row, label in enumerate(columns[0].values)
    }


def test_the_heading_follows_the_chart_even_beside_a_combination():
    random = np.random.RandomState(0)
    table = pd.DataFrame({name: random.choice(["on", "off"], ROWS) for name in ("Alarm", "Bell", "Clock")})
    alarm, bell, clock = (table[name] == "on" for name in table)
    report = build(table, -2 + 1.3 * alarm + 2.5 * (bell & clock))
    drivers = section(report, "Drivers")
    names = drivers.workings[0].columns[0].values[:3]
    first, second, third = (f"“{name}”" if " and " in name else name.lower() for name in names)
    assert "“" in first + second + third
    assert drivers.finding.endswith(f" on {first}, {second} and {third}.")
    (combination,) = (line for label, line in lines(report).items() if " and " in label)
    assert combination["Odds ratio"] and not combination["All else equal"]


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
    assert lines(report)["(blank)"]["All else equal"] == PERCENT.show(after)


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
    assert list(rows[2:4]) == [sum(marks == 0), sum(marks == 1)] and sum(rows[2:]) == ROWS
    assert driver(report, "Marks")["picture"]


@pytest.fixture(scope="module")
def grades():
    sizes = {"A": 1500, "B": 3000, "C": 1300, "D": 150, "E": 40, "odd": 2, None: 3}
    table = pd.DataFrame({"Grade": np.repeat(list(sizes), list(sizes.values()))})
    table = table.sample(frac=1, random_state=0, ignore_index=True)
    return build(table, table.Grade.map({"A": -3, "C": -1, "D": 0.5, "E": -2}).fillna(-2))


def test_the_summary_names_a_small_group_that_is_clearly_worst(grades):
    rates = {group["label"]: group["rate"] for group in driver(grades, "Grade")["groups"]}
    groups = next(b for b in leaves(section(grades, "Summary").blocks) if isinstance(b, BarGroups))
    (bars,) = groups.charts[0].series
    assert (bars.x.values[0], bars.y.values[0]) == ("D", pytest.approx(rates["D"]))
    assert "E" not in bars.x.values


def test_a_group_says_which_other_cases_it_took_in(grades):
    said = lines(grades)
    assert said["B"]["Note"] == "Includes 3 blanks. Includes 2 rare values"
    assert said["C"]["Note"] == ""


@pytest.fixture(scope="module")
def two_by_two():
    """Odds of 1 to 4 and of 1 to 1: a ratio of 4, with a standard error of 0.15."""
    counts = {(0, "Yes"): 100, (0, "No"): 400, (1, "Yes"): 200, (1, "No"): 200}
    return pd.DataFrame(
        [key for key, rows in counts.items() for _ in range(rows)], columns=["HasPet", "Left"]
    )


@pytest.mark.parametrize("levels", [(0, 1), ("none", "some")])
def test_levels_have_their_figures_in_columns_beside_a_reference(two_by_two, levels):
    table = two_by_two.assign(HasPet=two_by_two.HasPet.map(dict(enumerate(levels))))
    found = lines(quick(table, test_size=0, feature="HasPet", case="none"))
    assert list(found) == ["Has pet", *map(str, levels)]
    assert [list(found[str(level)].values()) for level in levels] == [
        ["500", "20.0%", "20.0%", "1.00", "Reference"],
        ["400", "50.0%", "50.0%", "4.00", "2.98 to 5.37"],
    ]


def test_the_model_has_counts_and_both_odds_ratios(two_by_two):
    table = two_by_two.assign(HasPet=two_by_two.HasPet.map({0: "none", 1: "some"}))
    found = lines(quick(table, test_size=0, feature="HasPet", case="none"), "Model", "summary")
    assert list(found["none"].values()) == ["500", "100", "Reference", "Reference", ""]
    assert list(found["some"].values()) == ["400", "200", *["4.00 (2.98 to 5.37)"] * 2, "<0.001"]


def test_a_large_number_has_its_odds_ratios_for_a_round_step():
    income = np.random.RandomState(0).normal(50_000, 12_000, ROWS).round()
    report = build(pd.DataFrame({"Income": income}), (income - 50_000) / 20_000, feature="Income")
    *_, crude, adjusted, _ = lines(report, "Model")["Income, per 10,000"].values()
    assert crude == adjusted and crude.startswith(f"{np.exp(10_000 * term(report, 'Income').slope):.2f} (")
