"""A term's expression as spreadsheet formulas, over cells that the reader types in.

The model's labels and declared blanks stand in cells, so no formula grows with their number or their length.
"""

import re
from collections.abc import Sequence

import numpy as np

from reportgen.intake.columns.notation import ranges_among
from reportgen.language.messages import tr, worded
from reportgen.language.numbers import COUNT, GENERAL, TEXT, UNDEFINED, Format, plain
from reportgen.metrics.rounding import to_digits
from reportgen.model.expression import Blank, Both, Choice, Compare, Field, Not, Scaled, Spelt, Test
from reportgen.model.terms import BLANK, OTHER, Levels, Number, Term
from reportgen.report.document import Expr, Fields, Input, Operand, ReportTable, Scalar, Vector
from reportgen.report.formula.expressions import Operation
from reportgen.report.formula.functions import (
    ABS,
    AND,
    EXACT,
    IF,
    ISLOGICAL,
    ISNUMBER,
    LOWER,
    MATCH,
    NOT,
    OR,
    TRIM,
    how_many,
    pick,
    words,
)
from reportgen.utils.text import clip, fold

_EFFECT = Format(6)
_FARTHEST = 1e100  # of the numbers that may be typed
_PLAIN = re.compile(r"[-+]?\d+(\.\d+)?")


def _blank_ranges(field: Field) -> list[tuple[float, float]]:
    """The numbers that were declared blank. A single one is a range from itself to itself."""
    blanks = field.notation.blanks
    single = [float(text) for text in blanks if field.reads != "label" and _PLAIN.fullmatch(text)]
    ranges = [*((value, value) for value in single), *ranges_among(blanks)]
    held = [(max(low, -_FARTHEST), min(high, _FARTHEST)) for low, high in ranges]
    return [(low, high) for low, high in held if low <= high]


class InputCell:
    """One input cell. `is_usable` is false where it holds something that the model must not guess at."""

    typed: Scalar
    text: Scalar  # what was typed, trimmed and in lower case
    is_usable: Expr
    message: Expr
    workings: list[ReportTable | Fields]

    def __init__(self, field: Field, typed: Scalar, *, spellings: Sequence[str] = ()) -> None:
        self.typed = typed
        lowered = LOWER(TRIM(words(typed, "")))
        if {"true", "false"} & set(map(fold, [*spellings, *field.notation.blanks])):
            # A spreadsheet turns these two into logical values, which it spells in its own language.
            lowered = IF(ISLOGICAL(typed), IF(typed, "true", "false"), lowered)
        if field.reads == "number":  # as text, its decimal mark would depend on the reader's country
            lowered = IF(ISNUMBER(typed), tr("(a number)"), lowered)
        self.text = Scalar(lowered, TEXT, tr("{column}, as read", column=clip(field.name, 40)))
        self.workings = [Fields("", [self.text])]
        self.is_empty = self.reads("")
        if field.notation.blanks:
            self.is_empty = OR(self.is_empty, self._is_declared_blank(field))

    def _is_declared_blank(self, field: Field) -> Expr:
        texts = Vector(tr("Read as blank"), field.notation.blanks)
        self.workings.append(ReportTable(clip(field.name, 24), [texts]))
        if not (ranges := _blank_ranges(field)):
            return self.is_among(texts)
        lows = Vector(tr("Blank from"), [low for low, _ in ranges], GENERAL)
        highs = Vector(tr("Blank to"), [high for _, high in ranges], GENERAL)
        self.workings.append(ReportTable(clip(field.name, 24), [lows, highs]))
        is_within = how_many((lows.whole <= self.typed) * (highs.whole >= self.typed)) > 0
        return OR(self.is_among(texts), IF(ISNUMBER(self.typed), is_within, False))

    def reads(self, text: Operand) -> Expr:
        """By EXACT, since = and lookups treat * and ? as wildcards in some programs."""
        return EXACT(self.text, text.lower() if isinstance(text, str) else LOWER(text))

    def is_among(self, texts: Vector) -> Expr:
        return how_many(self.reads(texts.whole)) > 0

    def is_spelt(self, test: Spelt) -> Expr:
        raise NotImplementedError

    def is_blank(self, field: Field) -> Expr:
        raise NotImplementedError


class NumberEntry(InputCell):
    def __init__(self, term: Number) -> None:
        unit = clip(worded(term.notation.shown_unit or ""))
        span = {"low": plain(term.low), "high": f"{plain(term.high)} {unit}".strip()}
        hint = tr("Type a plain number. The training rows run from {low} to {high}.", **span)
        accepted = Input(hint, low=-_FARTHEST, high=_FARTHEST)
        typed = Scalar(to_digits(term.typical, 6), GENERAL, input=accepted)
        super().__init__(term.field, typed)
        self._unknowns: dict[tuple[float, ...], Vector] = {}
        self.is_number = IF(ISNUMBER(typed), ABS(typed) <= _FARTHEST, False)
        self.is_usable = OR(self.is_empty, self.is_number)
        outside = IF(
            OR(typed < term.low, typed > term.high),
            tr("Outside the training range, {low} to {high}", **span),
            "",
        )
        blank = "" if term.blank_listed else tr("A blank counts as a typical value")
        known = IF(
            self.is_blank(term.measured),
            IF(self.is_blank(term.field), tr("This is a code, and counts as a blank"), ""),
            outside,
        )
        request = tr("Type a number, in {unit}", unit=unit) if unit else tr("Type a number")
        self.message = IF(self.is_empty, blank, IF(self.is_number, known, request))

    def is_blank(self, field: Field) -> Expr:
        if not field.unknowns:
            return OR(self.is_empty, NOT(self.is_number))
        if field.unknowns not in self._unknowns:
            codes = self._unknowns[field.unknowns] = Vector(tr("Codes"), list(field.unknowns), GENERAL)
            self.workings.append(ReportTable(clip(field.name, 24), [codes]))
        is_code = how_many(self._unknowns[field.unknowns].whole.equals(self.typed)) > 0
        return IF(self.is_number, OR(self.is_empty, is_code), True)


class LabelEntry(InputCell):
    def __init__(self, term: Levels) -> None:
        labels: list[Operand] = [float(label) if term.numeric else label for label in term.labels]
        own = {fold(label) for label in term.labels}
        self._ours = [word for word in (BLANK, OTHER) if fold(worded(word)) not in own]
        choices = Vector(
            tr("Choices"), [*labels, *map(worded, self._ours)], GENERAL if term.numeric else TEXT
        )
        commonest = int(np.argmax(term.shares[: len(labels) + 1]))
        hint = Input(tr("Pick a value from the list."), choices=choices)
        typed = Scalar([*labels, None][commonest], choices.format, input=hint)
        super().__init__(term.field, typed, spellings=[*term.labels, *term.aliases])
        self.workings.append(ReportTable(clip(term.name, 40), [choices]))
        self._cells = {label: choices.at(row) for row, label in enumerate(term.labels)}
        is_listed = self.is_among(choices)
        if term.aliases:
            aliases = Vector(tr("Also accepted"), list(term.aliases))
            self.workings.append(ReportTable(clip(term.name, 40), [aliases]))
            self._cells |= {alias: aliases.at(row) for row, alias in enumerate(aliases.values)}
            is_listed = OR(is_listed, self.is_among(aliases))
        # Training's own rare values are not listed, so only where there were none is an unlisted one surely wrong.
        pooled = term.shares[-1] > 0
        self.is_usable = OR(self.is_empty, is_listed, pooled)
        unlisted = tr("Not in the list, so it counts as rare or new") if pooled else tr("Pick from the list")
        blank = "" if term.blank_listed else tr("A blank counts as rare or new")
        self.message = IF(self.is_empty, blank, IF(is_listed, "", unlisted))

    def is_blank(self, field: Field) -> Expr:
        return OR(self.is_empty, self.reads(worded(BLANK))) if BLANK in self._ours else self.is_empty

    def is_spelt(self, test: Spelt) -> Expr:
        if test.field.reads == "code":
            return IF(ISNUMBER(self.typed), self.typed.equals(float(test.label)), self.reads(test.label))
        return OR(*(self.reads(self._cells[text]) for text in (test.label, *test.aliases)))


def entry_for(term: Term) -> InputCell:
    assert isinstance(term, Number | Levels)
    return NumberEntry(term) if isinstance(term, Number) else LabelEntry(term)


class LiveTerm:
    """A table of the expression's branches. The first line that holds gives the effect."""

    def __init__(self, term: Term, entries: dict[str, InputCell], in_points: Choice | None) -> None:
        self.name = term.name
        self._entries = entries
        branches = term.expression()
        holds = Vector(
            tr("Applies"), [IF(self._test(b.test), 1, 0) if b.test else 1 for b in branches], COUNT
        )
        effects = Vector(
            tr("Effect"), [self._value(branch.value) - term.average for branch in branches], _EFFECT
        )
        self.line = MATCH(1, holds.whole, 0)
        self.is_usable = AND(*(entries[field.name].is_usable for field in term.fields))
        self.effect = IF(self.is_usable, pick(effects, self.line), UNDEFINED)
        labels = Vector(tr("Value"), [clip(worded(branch.label)) for branch in branches])
        points = Vector(tr("Points"), [self._value(branch.value) for branch in in_points or ()], COUNT)
        self.points = IF(self.is_usable, pick(points, self.line), UNDEFINED)
        self.table = ReportTable(
            clip(worded(term.name), 40), [labels, holds, effects, *([points] if in_points else [])]
        )

    def _value(self, value: float | Scaled) -> Expr | float:
        if not isinstance(value, Scaled):
            return value
        entry = self._entries[value.field.name]
        return IF(entry.is_blank(value.field), 0, value.slope * entry.typed)

    def _test(self, test: Test) -> Expr:
        if isinstance(test, Not):
            return NOT(self._test(test.test))
        if isinstance(test, Both):
            return AND(self._test(test.first), self._test(test.second))
        entry = self._entries[test.field.name]
        match test:
            case Blank():
                return entry.is_blank(test.field)
            case Compare():
                return IF(entry.is_blank(test.field), False, Operation(test.sign, entry.typed, test.value))
            case Spelt():
                return entry.is_spelt(test)
