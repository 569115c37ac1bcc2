"""What the cells that several sheets offer for typing accept."""

from reportgen.report.document import Input

AMOUNT = Input("Type an amount, 0 or more.", 0, 1e15)
SHARE = Input("Type a share from 0% to 100%.", 0, 1)
