"""How a cell looks, by its role, and what XlsxWriter calls that."""

from typing import Any, Literal, NamedTuple

from reportgen.language.numbers import GENERAL, Format, percent_sign
from reportgen.report.document import Scalar, Theme
from reportgen.report.document.theme import FONT, MUTED_COLOUR, PANEL_COLOUR, RULE_COLOUR, TEXT_COLOUR

WHITE = "#FFFFFF"
INPUT_TEXT = "#0B3FBF"
INPUT_GROUND = "#FFF8DC"
INPUT_BORDER = "#C9A227"
# With a scheme, Excel would show the theme's font instead, for which no width was measured.
BASE_FONT = {"font_name": FONT, "font_size": 10, "font_scheme": "none"}

Border = tuple[int, str]  # XlsxWriter's kind of line, and its colour
THIN = 1
THICK = 5
HAIRLINE: Border = (THIN, RULE_COLOUR)
GUTTER: Border = (THICK, WHITE)  # parts shaded cells without a column between them


class Style(NamedTuple):
    size: int = 10
    bold: bool = False
    underline: bool = False
    colour: str = TEXT_COLOUR
    ground: str | None = None
    align: Literal["left", "center", "right"] = "left"
    valign: Literal["top", "vcenter", "bottom"] = "vcenter"
    indent: int = 0
    wrap: bool = True  # else it shrinks to fit, so that a number never shows as ####
    code: str = "General"
    left: Border | None = None
    right: Border | None = None
    top: Border | None = None
    bottom: Border | None = None

    def but(self, **changes: Any) -> "Style":
        return self._replace(**changes)

    def showing(self, format: Format) -> "Style":
        return self if format.is_text else self.but(align="right", wrap=False, code=number_code(format))

    def holding(self, scalar: Scalar) -> "Style":
        style = self.showing(scalar.format)
        if scalar.input is None:
            return style
        box = dict.fromkeys(("left", "right", "top", "bottom"), (THIN, INPUT_BORDER))
        # In a text cell, a choice such as 007 or =A stays as it was picked.
        code = "@" if scalar.format.is_text else style.code
        return style.but(colour=INPUT_TEXT, ground=INPUT_GROUND, code=code, **box)

    def properties(self) -> dict[str, Any]:
        properties = {
            "font_size": self.size,
            "bold": self.bold,
            "underline": int(self.underline),
            "font_color": self.colour,
            "align": self.align,
            "valign": self.valign,
            "indent": self.indent,
            "text_wrap" if self.wrap else "shrink": True,
        }
        if self.indent and self.align == "right" and not self.wrap:
            # LibreOffice drops a number's right indent at random, so its format makes the space.
            properties |= {"indent": 0, "num_format": _padded(self.code)}
        elif self.code != "General":
            properties["num_format"] = self.code
        if self.ground:
            properties["bg_color"] = self.ground
        for side in ("left", "right", "top", "bottom"):
            if border := getattr(self, side):
                properties[side], properties[f"{side}_color"] = border
        return properties


BODY = Style()
MUTED = Style(colour=MUTED_COLOUR)
SMALL = MUTED.but(size=9)
PANEL = Style(ground=PANEL_COLOUR, indent=1)


def title_style(theme: Theme, size: int = 11) -> Style:
    return Style(size=size, bold=True, colour=theme.strong)


def number_code(format: Format) -> str:
    if format.decimals is None:
        return "General"
    places = "." + "0" * format.decimals if format.decimals else ""
    if format.scientific:
        code = f"0{places}E+00"
    else:
        digits = ("#,##0" if format.grouped else "0") + places + (_percent_code() if format.percent else "")
        code = _quoted(format.prefix) + digits + _quoted(format.suffix)
    return code if format.least is None else f'[<{format.least}]"<{GENERAL.show(format.least)}";{code}'


def _percent_code() -> str:
    return _quoted(percent_sign().removesuffix("%")) + "%"


def _padded(code: str) -> str:
    """_w is a space as wide as that letter, which is one indent. A code with a condition has two parts."""
    if code.startswith("["):
        return code.replace(";", "_w;", 1) + "_w"
    return f"{code}_w;@_w"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '"\\""') + '"' if text else ""
