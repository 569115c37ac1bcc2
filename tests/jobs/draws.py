"""Tables and settings drawn from a seed: awkward, but most of them fit."""

import random

import numpy as np
import pandas as pd
from scipy.special import expit

import reportgen

_ALPHABETS = (
    *["abcdefghijklmnopqrstuvwxyz   "] * 4,
    "WM",
    "il ",
    "éßİΣЖøñ ",
    "顧客満足度",
    "שלום ",
    "😀a",
    "a\"'&<>=+-*?~%#!\\/[]{}$@;, ",
    "a\t\n\x07\u200b\xa0",
)
_TRAPS = (
    "=1+1",
    "#N/A",
    "_x000D_",
    "Wow!A1",
    "P&G",
    "(blank)",
    "(rare or new)",
    "TRUE",
    "<r>&</r>",
    "{=A1}",
    "SORT(DAYS(1))",
)
_LENGTHS = (*range(1, 40), 80, 130, 260, 1100, 9000, 40_000)
_SCALES = (1, 1, 1, 1, 100, 1e-4, 1e7, 1e-12, 1e16, 1e-60, 1e60)


class Draw:
    """`table` has an outcome in `target`, and `settings` are those of a build."""

    def __init__(self, seed):
        self._random, self._numbers = random.Random(seed), np.random.RandomState(seed)
        self.pick = self._random.choice
        self.rows = self.pick([60, 300, 600, 600, 1500])
        self.target, self.id, self.worth, self.day, self.branch, *names = self.texts(
            5 + self.pick([1, 1, 2, 3, 4, 6, 9, 25])
        )
        self.settings = {"test_size": self.pick([0.3, 0.3, 0.3, 0]), "cuts": {}, "blank": {}, "keep": []}
        self.table = pd.DataFrame({self.id: [f"C{row:05d}" for row in range(self.rows)]})
        pushes = [self.pick([self._number, self._levels])(name) for name in names]
        self._outcome(pushes)
        self.table[self.worth] = self._numbers.lognormal(4, 1, self.rows) * self.pick(_SCALES)
        self.table[self.day] = pd.Timestamp("2024-01-01") + pd.to_timedelta(
            self._numbers.randint(0, self.pick([2, 90, 3000]), self.rows), "D"
        )
        self.table[self.branch] = self._among(self.texts(self.pick([2, 5, 12])))
        self.settings |= {"id": self.id, "event": self.event, "exclude": [self.worth, self.branch]}
        self.settings |= self._model(names) | self._weights()
        if len(names) < 4 and self.chance(0.3):
            del self.settings["test_size"]
            self.settings |= self.pick([{"folds": 2}, {"date": self.day}])

    def chance(self, share):
        return self._random.random() < share

    def text(self, longest=None):
        if self.chance(0.08):
            return self.pick(_TRAPS)
        length = min(self.pick(_LENGTHS), longest or _LENGTHS[-1])
        return self.pick("ABCDEFG") + "".join(self._random.choices(self.pick(_ALPHABETS), k=length - 1))

    def texts(self, count):
        """Different in any case and spacing. Where there are many, they are spared the greatest lengths."""
        found = {}
        while len(found) < count:
            text = self.text(300 if count > 15 else None)
            found[text[:1].casefold(), "".join(filter(str.isalnum, text)).casefold()] = text
        return list(found.values())

    def some(self, share, **settings):
        return {name: value for name, value in settings.items() if self.chance(share)}

    def _among(self, values):
        return np.array(values, object)[self._numbers.randint(0, len(values), self.rows)]

    def _number(self, name):
        normal, scale = self._numbers.normal(size=self.rows), self.pick(_SCALES)
        values = self.pick([normal, np.exp(normal), (normal * 3).round(), normal + 2020, normal > 0]) * float(
            scale
        )
        self.table[name] = np.where(
            self._numbers.random_sample(self.rows) < self.pick([0, 0.1]), np.nan, values
        )
        if self.chance(0.15):
            shares = np.linspace(0.1, 0.9, self.pick([1, 4, self.rows // 30]))
            cuts = np.unique(np.quantile(values, shares, method="lower"))
            self.settings["cuts"][name] = cuts[cuts > values.min()].tolist()
        if self.chance(0.15):
            self.settings["blank"][name] = [*range(9000, 9000 + self.pick([1, 300])), "-99 THRU -90"]
        return self.pick([normal, normal, normal**2 - 1])

    def _levels(self, name):
        count = min(self.pick([2, 2, 2, 3, 3, 5, 12, 29, 150]), self.rows // 10)
        labels = self.texts(count) if self.chance(0.8) else ["None of them", *map(str, range(1, count))]
        positions = self._numbers.randint(0, count, self.rows)
        self.table[name] = np.array(labels, object)[positions]
        if self.chance(0.15):
            self.settings["blank"][name] = [f"No {text}" for text in self.texts(self.pick([1, 300]))]
        return self._numbers.permutation(np.linspace(-1, 1, count))[positions]

    def _outcome(self, pushes):
        log_odds = sum(pushes) * self.pick([0, 0, 1, 1, 2, 30]) / len(pushes) ** 0.5 + self.pick([0, -1, -2])
        for first, second in zip(pushes[::2], pushes[1::2], strict=False):
            log_odds += self.pick([0, 4, 4]) * (((first > 0) & (second > 0)) - 0.25)
        self.chances = expit(log_odds)
        self.event, other = self.texts(2) if self.chance(0.5) else ("Yes", "No")
        happened = self._numbers.random_sample(self.rows) < self.chances
        self.table[self.target] = np.where(
            happened, *(np.array(text, object) for text in (self.event, other))
        )

    def with_outcomes(self, share):
        """The table, with only its first rows' outcomes known."""
        table = self.table.copy()
        table.loc[round(self.rows * share) :, self.target] = None
        return table

    def _model(self, names):
        if self.chance(0.25):  # more, with all their levels, would take long to fit
            return {"feature": names[:5], "exclude": []}
        if self.chance(0.3):
            scale = self.some(0.3, base_points=-1e5, base_odds=1e-9, points_to_double=self.pick([1, 1e4]))
            return {"scorecard": True, **scale}
        return self.some(0.3, keep=names, max_combinations=50, max_p=1, shape="line", firth=True)

    def _weights(self):
        if self.chance(0.8):
            return {}
        self.table["Stands for"] = self._numbers.randint(1, self.pick([4, 10**8]), self.rows)
        return {self.pick(["count", "weight"]): "Stands for"}

    def look(self):
        """Settings that every job takes."""
        return self.some(
            0.25,
            title=self.text(),
            purpose=self.text(),
            case_noun=self.text(40),
            event_noun=self.text(40),
            labels={name: self.text() for name in self.table.columns[1:4]},
            no_rows=True,
        )

    def decision(self):
        """Settings of a build, a score and an evaluation."""
        money = self.pick([0.001, 5, 200, 9e14])
        costs = {
            "false_alarm_cost": money,
            "miss_cost": money * self.pick([0.01, 1]),
            "currency": self.text(20),
        }
        campaign = {"contacts": self.pick([0, 20, 10**9]), "contact_cost": money, "success_rate": 0.25}
        campaign |= self.pick([{"event_value": 300}, {"value_column": self.worth}])
        campaign |= self.some(0.5, show=[self.branch], action=self.text(20), currency=self.text(20))
        chosen = self.pick([{}, costs, costs | {"decision": "approve"}, campaign, campaign])
        chosen |= self.some(0.1, cutoff=self.pick(["f1", "sensitivity=1", 1e-9]), rule=[f"{self.worth} > 60"])
        return chosen | self.some(0.15, segment=[self.branch], period=self.day, population_rate=1e-4)

    def outside_scores(self):
        """The table with columns of scores on any scale, and their names."""
        names = [f"Score {text}" for text in self.texts(self.pick([1, 2, 6]))]
        noisy = (self.chances * self._numbers.uniform(0.5, 1, self.rows) for _ in names)
        scores = [
            values.round(self.pick([1, 15])) * self.pick([1, 1, 1, 100, 1e-9, 1e-200, 1e60, -1, 0])
            for values in noisy
        ]
        scores = [values + self.pick([0, 0, 0, -500, 1e12]) for values in scores]
        return self.table.assign(**dict(zip(names, scores, strict=True))), names


def built(draw, **settings):
    table = draw.with_outcomes(draw.pick([0.8, 1]))
    return reportgen.build(table, draw.target, **draw.settings | draw.decision() | draw.look() | settings)


def scored(draw, **settings):
    model, table = (
        reportgen.build(draw.table, draw.target, **draw.settings),
        draw.with_outcomes(draw.pick([0, 0.5, 1])),
    )
    return reportgen.score(
        model, table.iloc[:: draw.pick([1, 1, 7, draw.rows])], **draw.decision() | draw.look() | settings
    )


def evaluated(draw, **settings):
    table, names = draw.outside_scores()
    settings = draw.decision() | draw.look() | settings
    return reportgen.evaluate(table, draw.target, names, event=draw.event, **settings)


def followed_up(draw, **settings):
    draw.settings.pop("count", None)  # a row of several cases cannot be in a control group
    plan = {"contacts": draw.rows // 5, "control": 0.3, **draw.some(0.7, contact_cost=5, event_value=9e14)}
    campaign = reportgen.build(draw.with_outcomes(0.6), draw.target, **draw.settings | plan)
    later = draw.table.loc[round(draw.rows * 0.6) :, [draw.id, draw.target]]
    return reportgen.follow_up(campaign, later, aim=draw.pick(["fewer", "more"]), **settings)
