"""What the cells that several sheets offer for typing accept."""

from reportgen.language.messages import Label
from reportgen.report.document import Input

AMOUNT = Input(Label("Type an amount, 0 or more."), low=0, high=1e15)
SHARE = Input(Label("Type a share from 0% to 100%."), low=0, high=1)
