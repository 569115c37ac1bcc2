"""Native charts, each with its values cached so that previews draw it."""

import re
import textwrap
from itertools import cycle
from typing import Any

from reportgen.render.excel.addresses import Addresses
from reportgen.render.excel.chart_geometry import (
    TITLE,
    Margins,
    bar_step,
    category_labels,
    log_scale,
    margins,
    whisker_scale,
)
from reportgen.render.excel.guards import Unwritable, shortened, storable
from reportgen.render.excel.styles import WHITE, number_code
from reportgen.report.document import (
    Axis,
    BarChart,
    Chart,
    Expr,
    Operand,
    Scalar,
    Series,
    Theme,
    Vector,
    XYChart,
)
from reportgen.report.document.theme import FONT, MUTED_COLOUR, RULE_COLOUR, TEXT_COLOUR, mix

Options = dict[str, Any]

_DASHES = {"dashed": "dash", "dotted": "round_dot", "dash-dot": "dash_dot"}
_MARKERS = ("circle", "diamond", "square", "triangle")
_NONE = {"none": True}


def _font(size: int = 9, colour: str = MUTED_COLOUR, bold: bool = False) -> Options:
    return {"name": FONT, "size": size, "color": colour, "bold": bold}


def _layout(around: Margins, width: int, height: int) -> Options:
    left, top, right, bottom = around
    across, down = 1 - (left + right) / width, 1 - (top + bottom) / height
    return {"layout": {"x": left / width, "y": top / height, "width": across, "height": down}}


class ChartMaker:
    def __init__(self, book: Any, addresses: Addresses, theme: Theme) -> None:
        self._book, self._addresses, self._theme = book, addresses, theme

    def make(self, chart: Chart, width: int, height: int) -> Any:
        if isinstance(chart, BarChart):
            native = self._level_bars(chart, width)
        else:
            native = self._points(chart) if isinstance(chart, XYChart) else self._upright_bars(chart, width)
            side: Options = self._number_axis(chart.y) | {"line": _NONE}
            if scale := whisker_scale(chart):
                side |= dict(zip(("min", "max", "major_unit"), scale, strict=True))
            if isinstance(chart.y.title, str) and "name" in side:
                # Left to wrap by itself, a long one runs up into the chart's title.
                side["name"] = textwrap.fill(
                    side["name"], 22 if chart.small else 32, max_lines=4, placeholder="…"
                )
            native.set_y_axis(side)
        font = _font(TITLE.size, self._theme.strong, bold=True)
        native.set_title(
            self._name(chart.title) | {"font": font, "layout": {"x": 8 / width, "y": 8 / height}}
        )
        native.set_plotarea(_layout(margins(chart, width), width, height))
        native.set_legend(
            {"position": "bottom", "font": _font(9, TEXT_COLOUR), "none": len(chart.series) < 2}
        )
        native.set_chartarea({"border": {"color": RULE_COLOUR}, "fill": {"color": WHITE}})
        native.set_size({"width": width, "height": height})
        return native

    def _name(self, term: Operand) -> Options:
        if isinstance(term, Scalar):
            return {"name": "=" + self._addresses[term].cell(), "data": [storable(term.value)]}
        if isinstance(term, Expr):
            raise Unwritable("A live title of a chart must be a Scalar that stands in a cell")
        # A word joiner keeps XlsxWriter from reading a name such as Wow!A1 as a reference.
        name = re.sub(r"!(?=\$?[A-Z]+\$?\d)", "!\u2060", str(term))
        return {"name": shortened(name, 255)} if name else {}

    def _cached(self, column: Vector, are_numbers: bool = True) -> list[Any]:
        if are_numbers and any(isinstance(value, str) for value in column.values):
            raise Unwritable(f"The column {column.header!r} holds text, which a chart would draw as 0")
        return [storable(value) for value in column.values]

    def _series(self, series: Series, has_categories: bool = True) -> Options:
        return self._name(series.name) | {
            "categories": "=" + self._addresses.span(series.x),
            "categories_data": self._cached(series.x, not has_categories),
            "values": "=" + self._addresses.span(series.y),
            "values_data": self._cached(series.y),
        }

    def _line(self, series: Series, marker: str) -> Options:
        colour = self._theme.inks[series.ink]
        width = 1.5 if series.ink == "context" else 2
        line = {"color": colour, "width": width, "dash_type": _DASHES.get(series.mark, "solid")}
        dot = {"type": marker, "fill": {"color": colour}, "border": {"color": WHITE}}
        if series.mark == "point":
            return {"line": _NONE, "marker": dot | {"size": 10 if series.is_highlight else 7}}
        return {
            "line": line,
            "marker": dot | {"size": 6} if series.mark == "line-points" else {"type": "none"},
        }

    def _add_lines(self, native: Any, lines: list[Series], has_categories: bool) -> None:
        markers = cycle(_MARKERS)
        for series in lines:
            marker = next(markers) if "point" in series.mark else "none"
            whiskers = self._whiskers(series.interval, self._theme.inks[series.ink])
            native.add_series(self._series(series, has_categories) | self._line(series, marker) | whiskers)

    def _whiskers(self, interval: tuple[Vector, Vector] | None, colour: str = TEXT_COLOUR) -> Options:
        if interval is None:
            return {}
        whiskers: Options = {"type": "custom", "end_style": 0, "line": {"color": colour, "width": 1}}
        for side, column in zip(("minus", "plus"), interval, strict=True):
            whiskers[f"{side}_values"] = "=" + self._addresses.span(column)
            whiskers[f"{side}_data"] = self._cached(column)
        return {"y_error_bars": whiskers}

    def _axis(self, axis: Axis) -> Options:
        return self._name(axis.title) | {
            "name_font": _font(),
            "num_font": _font(),
            "num_format": number_code(axis.format),
            "label_position": "low",  # at the edge, wherever the other axis crosses
            "line": {"color": self._theme.inks["context"]},
            "major_tick_mark": "none",
            "major_gridlines": {"visible": False},
        }

    def _number_axis(self, axis: Axis) -> Options:
        return self._axis(axis) | {
            "min": storable(axis.low),
            "max": storable(axis.high),
            "log_base": 10 if axis.log else None,
            "major_unit": 0.2 if (axis.low, axis.high) == (0, 1) else None,
            "major_gridlines": {
                "visible": True,
                "line": {"color": mix(WHITE, RULE_COLOUR, 0.7), "width": 0.5},
            },
        }

    def _points(self, chart: Chart) -> Any:
        native = self._book.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
        self._add_lines(native, list(chart.series), has_categories=False)
        native.set_x_axis(self._number_axis(chart.x) | {"major_gridlines": {"visible": False}})
        return native

    def _upright_bars(self, chart: Chart, width: int) -> Any:
        bars = [series for series in chart.series if series.mark == "bar"]
        lines = [series for series in chart.series if series.mark != "bar"]
        native = self._book.add_chart({"type": "column" if bars else "line"})
        for series in bars:
            fill = {"fill": {"color": self._theme.inks[series.ink]}, "gap": 50}
            native.add_series(self._series(series) | fill | self._whiskers(series.interval))
        if bars and lines:
            overlay = self._book.add_chart({"type": "line"})
            self._add_lines(overlay, lines, has_categories=True)
            native.combine(overlay)
        else:
            self._add_lines(native, lines, has_categories=True)
        around, font = margins(chart, width), _font()
        if category_labels(chart, width - around.left - around.right).are_slanted:
            font["rotation"] = -45
        native.set_x_axis(self._axis(chart.x) | {"text_axis": True, "num_font": font})
        return native

    def _level_bars(self, chart: BarChart, width: int) -> Any:
        native = self._book.add_chart({"type": "bar"})
        native.add_series(self._bar_series(chart))
        # In XlsxWriter's level bars, y is the categories.
        labels = {"reverse": True, "crossing": "max", "interval_unit": 1, "num_font": _font(9, TEXT_COLOUR)}
        native.set_y_axis(self._axis(chart.x) | labels | {"text_axis": True})
        scale = self._number_axis(chart.y) | {"line": _NONE, "label_position": "next_to"}
        if chart.y.log:
            base, low, high = log_scale(chart, width)
            scale |= {"log_base": base, "major_unit": base, "min": low, "max": high, "crossing": 1}
            # Not General, which XlsxWriter links to the cells' format, nor 0.###, which shows 2 as "2.".
            scale["num_format"] = "0E+00" if low < 1e-4 or high > 1e5 else "[<1]0.0###;#,##0"
        else:
            scale["major_unit"] = bar_step(chart, width)
        native.set_x_axis(scale)
        return native

    def _bar_series(self, chart: BarChart) -> Options:
        series, inks = chart.series[0], self._theme.inks
        # Paler under whiskers, so that their inner halves show.
        ink, second = (
            mix(WHITE, inks[name], 0.55 if chart.interval else 1) for name in (series.ink, "accent")
        )
        bars = self._series(series) | {"fill": {"color": ink}, "gap": 45}
        if chart.y.log:
            below = [value is not None and value < 1 for value in series.y.values]
            bars["points"] = [{"fill": {"color": second}} if is_below else None for is_below in below]
        if not chart.interval:
            code = number_code(series.y.format)
            return bars | {"data_labels": {"value": True, "num_format": code, "font": _font(9, TEXT_COLOUR)}}
        return bars | self._whiskers(
            chart.interval
        )  # with no values, which the whiskers would strike through
