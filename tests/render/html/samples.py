"""A made-up report with every kind of block, and ways to print it."""

import io
import math
from datetime import UTC, datetime

from pypdf import PdfReader

from reportgen.language.numbers import COUNT, GENERAL, PERCENT, TWO_PLACES
from reportgen.render.html import render_html
from reportgen.render.pdf.worker import PdfWorker
from reportgen.report.document import (
    Axis,
    BarChart,
    Callout,
    ColumnChart,
    ContentsList,
    Document,
    Fields,
    Heading,
    Input,
    KeyFigures,
    Matrix,
    Paragraph,
    ReportTable,
    Row,
    Scalar,
    Section,
    Series,
    SignOff,
    Stack,
    Theme,
    Vector,
    XYChart,
)

CREATED = datetime(2024, 3, 1, 9, 30, tzinfo=UTC)
ATTACHMENTS = {"results.json": b'{"format": 1}', "settings.toml": b"seed = 0\n"}


def numbers(values, format=GENERAL, header="Value"):
    return Vector(header, list(values), format)


def curve(word="Model"):
    shares = numbers(step / 20 for step in range(21))
    gains = numbers(1 - (1 - share) ** 3 for share in shares.values)
    series = (
        Series(word, shares, gains),
        Series("At random", shares, shares, "dashed", "context"),
        Series("Top fifth", numbers([0.2]), numbers([0.488]), "point", "accent"),
    )
    x, y = Axis(f"Share of the list, by {word}", PERCENT, 0, 1), Axis(f"Reached by {word}", PERCENT, 0, 1)
    return XYChart(f"The top fifth by {word} holds half of the leavers", f"Gain of {word}", x, y, series)


def columns(word="Decile"):
    labels = Vector("Decile", [word, *map(str, range(2, 11))])
    series = (
        Series(word, labels, numbers(3 / step for step in range(1, 11)), "bar", "context"),
        Series("So far", labels, numbers(3 / math.sqrt(step) for step in range(1, 11)), "line-points"),
    )
    return ColumnChart("Lift falls", "Lift by decile", Axis(word), Axis("Lift", TWO_PLACES), series)


def bars(word="Plan"):
    labels = Vector("Level", [word, "Paid by: bank transfer (automatic), against a posted cheque", "Age"])
    odds, reach = numbers([3.2, 0.4, 1.1], TWO_PLACES), numbers([0.5, 0.1, 0.2])
    axis = Axis("Odds ratio", TWO_PLACES, log=True)
    return BarChart("Odds", "Odds ratios", Axis(""), axis, (Series("Odds", labels, odds),), (reach, reach))


def matrix(word="left"):
    cells = [Scalar(count, COUNT, f"flagged, and {word}") for count in (1204, 310, 95, 4821)]
    return Matrix(f"At 0.5, {word}", ("Flagged", word), (word, "Stayed"), (cells[:2], cells[2:]))


def long_table(word="Level", rows=90, width=6):
    names = Vector("Level name", [f"{word} {row}" for row in range(rows)])
    figures = [numbers((1234.5 * row for row in range(rows)), COUNT, f"Count {n}") for n in range(width)]
    styles = {row: "member" if row % 4 else "group" for row in range(rows)}
    return ReportTable(f"Rows by {word}", [names, *figures], f"A note on {word}.", styles)


def document(*blocks, title="Who leaves", theme=None, later=()):
    first = Section("Summary", "the answer", "A fifth of the list holds half of the leavers.", "", blocks)
    return Document(title, "6,430 rows", "0a1b2c3d4e5f", CREATED, theme or Theme(), [first, *later])


def report(word="Plan", theme=None, warnings=1):
    """`word` stands wherever a user's words can."""
    drivers = ReportTable(
        "Top drivers", [Vector(word, [word, "Age"]), Vector("Reading", [f"{word} doubles it"] * 2)]
    )
    cost = Scalar(None, COUNT, "Cost of a call", input=Input("A number"))
    fields = Fields(word, [Scalar(0.4567, PERCENT, word, word), cost])
    heat = [Vector("", [word, "Age"]), numbers([1, -0.4], TWO_PLACES, word), numbers([-0.4, 1], header="Age")]
    checks = [Vector("Status", ["Pass", "Warning"]), Vector("Message", [word, "Few rows. " * 30])]
    chapters = {
        "Drivers": [Row([bars(word), bars()]), long_table(word[:40])],
        "Deciles": [Row([curve(word), columns(word), curve()]), long_table(rows=10, width=10)],
        "Cutoffs": [Row([Stack([fields, matrix(word)]), curve()]), Row([matrix(), matrix(), matrix()])],
        "Audit": [
            Heading(word),
            ReportTable("Checks", checks, tones={0: "good", 1: "warn"}),
            ReportTable("Correlations", heat, heat=True),
            Fields("Record", [Scalar("f" * 64, label="Hash"), Scalar(word, label="Owner")]),
            SignOff([word, "Reviewer"]),
        ],
    }
    return document(
        Callout("Fit for use", word, "good"),
        KeyFigures([Scalar(share, PERCENT, word[:60], "of the leavers") for share in (0.1, 0.25, 0.5, 1)]),
        Row([curve(), Stack([drivers, Paragraph("Associations, not causes.", small=True)])]),
        *[Callout("Warning", "The sample is small, so read with care. " * 5, "warn")] * warnings,
        ContentsList(),
        title=word[:200],
        theme=theme,
        later=[Section(name, "in brief", f"{name} of {word}", word, each) for name, each in chapters.items()],
    )


def printed(source, templates=None):
    with PdfWorker() as press:
        press.submit(render_html(source, templates), ATTACHMENTS, CREATED)
        return press.result()


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf.content)).pages]
