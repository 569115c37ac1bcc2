"""Charts. A series names columns of a table, which may stand in any section or among its workings."""

from dataclasses import dataclass
from typing import Literal

from reportgen.document.blocks import Block
from reportgen.document.theme import Ink
from reportgen.formats import GENERAL, Format
from reportgen.formula.expressions import Column, Operand

Mark = Literal["line", "dashed", "dotted", "dash-dot", "line-points", "point", "bar"]


@dataclass(frozen=True)
class Axis:
    title: Operand
    format: Format = GENERAL
    low: float | None = None  # None: fit the data, live in the workbook
    high: float | None = None
    log: bool = False


@dataclass(frozen=True)
class Series:
    """Series of one chart differ in mark as well as ink, so that it reads in greyscale."""

    name: str
    x: Column  # numbers in an XYChart, else the category labels
    y: Column  # numbers only
    mark: Mark = "line"
    ink: Ink = "main"


@dataclass(frozen=True, eq=False)
class Chart(Block):
    title: Operand
    alt: str  # what someone who cannot see it needs to know
    x: Axis  # the categories, in the charts that have them
    y: Axis
    series: tuple[Series, ...]  # drawn in order; a legend appears where there are several


class XYChart(Chart):
    """Lines and marked points over two number axes."""


class ColumnChart(Chart):
    """Upright bars, side by side if there are several series, and lines over the same categories."""


@dataclass(frozen=True, eq=False)
class BarChart(Chart):
    """One series of level bars, first on top, labelled with the user's words and with their values.

    On a log axis the bars start from 1, and those below 1 take a second ink.
    """

    interval: tuple[Column, Column] | None = None  # how far the whisker reaches below and above each value
