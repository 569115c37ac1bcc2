"""Key figures that were measured on the tested cases."""

from reportgen.language.messages import tr
from reportgen.language.numbers import percent
from reportgen.report.document import Scalar
from reportgen.report.first_pages.page import share
from reportgen.report.formula.functions import SUM
from reportgen.report.parts.context import Context
from reportgen.report.parts.decile_table import decile_table, top_part


def overall_rate(context: Context) -> Scalar:
    table = decile_table(context, context.judged)
    of_the_file = context.figures.data.event_rate
    rate = context.words.rate
    if of_the_file is not None and percent(of_the_file) == percent(context.figures.main.event_rate):
        label = tr("{rate}, all {cases}", rate=rate, cases=context.cases)
    else:
        label = tr("{rate}, all tested {cases}", rate=rate, cases=context.cases)
    return share(SUM(table.events.whole) / SUM(table.rows.whole), label)


def rate_at_the_top(context: Context, sample: str) -> Scalar:
    line, top = top_part(context, 1)
    label = tr("{rate} in the {top} with the highest scores", rate=context.words.rate, top=top)
    return share(decile_table(context, sample).rate.at(line), label)


def found_at_the_top(context: Context, sample: str) -> Scalar:
    line, top = top_part(context, 2)
    label = tr("of all {events} are in the top {top}", events=context.events, top=top)
    return share(decile_table(context, sample).gain.at(line), label)
