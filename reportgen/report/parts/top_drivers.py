"""Which drivers a headline may name."""

from reportgen.fitting.drivers import Driver


def strongest(drivers: list[Driver]) -> list[Driver]:
    """Those fit to be named on their own, in order of weight."""
    return [driver for driver in drivers if _stands_alone(driver)]


def _stands_alone(driver: Driver) -> bool:
    """A combination that only offsets its parts would read backwards without them."""
    return not (driver.could_be_chance or (driver.form == "combination" and driver.against_raw_rates))
