"""Whether a campaign wanted more of its event or fewer, going by the names."""

import pytest

from reportgen.model.stored import Target
from reportgen.prepare.nouns import likely_aim


@pytest.mark.parametrize(
    ("column", "event", "aim"),
    [
        ("Subscription cancelled", "Yes", "fewer"),
        ("Booking status", "Canceled", "fewer"),
        ("Renewed", "0", "fewer"),
        ("Renewed", "No", "fewer"),
        ("Churn", "No", "more"),
        ("Churned (Yes/No)", "Yes", "fewer"),
        ("Default (1=yes, 0=no)", "1", "fewer"),
        ("Non-payment default", "Y", "fewer"),
        ("Status", "Lost - no response", "fewer"),
        ("Status", "Not renewed", "fewer"),
        ("Status", "Not churned", "more"),
        ("Renewed (Yes/No)", "Yes", "more"),
        ("Paid late", "Yes", "fewer"),
        ("Bought latest model", "Yes", "more"),
        ("Renewed", "1", "more"),
        ("Subscribed", "Yes", "more"),
        ("Booking status", "Booked", "more"),
    ],
)
def test_the_guess(column, event, aim):
    assert likely_aim(Target(column, event, ()), None) == aim
