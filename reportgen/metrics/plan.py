"""What acting on the top of a list reaches and earns."""

from dataclasses import dataclass

from reportgen.metrics.cutoffs import break_evens
from reportgen.metrics.lookup import Lookup
from reportgen.settings import Settings


@dataclass(frozen=True)
class Plan:
    list_size: int
    contacts: int
    event_rate: float
    events_reached: float
    events_at_random: float
    corrected: bool  # the scores were turned into the rates that held-out rows showed
    profit: float | None = None
    best_contacts: int | None = None
    best_profit: float | None = None


def plan(lookup: Lookup, list_size: int, settings: Settings, corrected: bool = False) -> Plan:
    wanted = max(1, (list_size + 5) // 10) if settings.contacts is None else settings.contacts
    contacts = min(wanted, list_size)
    rate = float(lookup.events[-1] / lookup.rows[-1])

    def reached(cases: int) -> float:
        return lookup.events_in_top(cases / list_size) * list_size / float(lookup.rows[-1])

    reach = (list_size, wanted, rate, reached(contacts), contacts * rate, corrected)
    cost, value, success = settings.contact_cost, settings.event_value, settings.success_rate
    if cost is None or value is None or success is None:
        return Plan(*reach)

    def profit(cases: int) -> float:
        return reached(cases) * success * value - cases * cost

    paying = int(lookup.share_that_pays(break_evens(settings).get("profit", 2)) * list_size + 0.5)
    best = paying if profit(paying) > 0 else 0
    return Plan(*reach, profit(contacts), best, profit(best))
