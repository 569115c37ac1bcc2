"""What a report is for, and the few questions that each purpose needs, in business words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Purpose:
    title: str
    help: str
    asks: tuple[str, ...] = ()
    implies: dict[str, str] = field(default_factory=dict)


PURPOSES = {
    "understand": Purpose("Understand", "See what goes with the outcome, and how well it can be foreseen."),
    "campaign": Purpose(
        "Run a campaign",
        "Get a list of whom to contact, and what that should earn.",
        (
            *("contact_cost", "event_value", "success_rate", "currency", "contacts", "control", "aim"),
            *("value_column", "value_times", "show", "skip", "rule"),
        ),
        {"decision": "contact"},
    ),
    "approve": Purpose(
        "Approve applicants",
        "Get a scorecard, and see what each approval rate would cost.",
        ("miss_cost", "false_alarm_cost", "currency", "period", "rule", "scorecard"),
        {"decision": "approve"},
    ),
}
# A model knows its outcome and identifier, but a file of later outcomes may well call them something else.
ABOUT_THE_TABLE = {
    "build": ("sheet", "target", "event"),
    "evaluate": ("sheet", "target", "event", "score"),
    "score": ("sheet",),
    "follow-up": ("sheet", "target", "event", "id"),
}
ABOUT_THE_REPORT = ("title", "case_noun", "event_noun")
ASKED_AT_FOLLOW_UP = ("aim", "contact_cost", "event_value", "currency")

# A label and a hint, in the order asked. Any other setting goes by its name and its help.
WORDS = {
    "sheet": ("Sheet", "Where the table is. Tick several to combine them."),
    "target": ("Outcome", "The column that says what happened. Check our guess."),
    "event": ("Value to predict", "What you want to foresee, such as leaving. You can tick several values."),
    "non_event": ("Opposite values", "Values that mean it did not happen. Any others then count as unknown."),
    "case": ("Case column", "If one customer or case can have several rows: the column that says whose they are."),
    "score": ("Scores to judge", "Higher should mean likelier. Tick several to compare them."),
    "contact_cost": ("Cost of one contact", "The call, letter or offer."),
    "event_value": ("Worth of one success", "What you gain when a contact works."),
    "success_rate": ("Success rate", "Of those you reach who would have had the outcome, the share where it works."),
    "miss_cost": ("Loss on one bad approval", "What you lose when someone you approve goes bad."),
    "false_alarm_cost": ("Profit on one good approval", "What you give up by declining someone who is good."),
    "currency": ("Currency", "Shown before money, such as $, € or CHF."),
    "contacts": ("How many you can contact", "Leave it empty, and the report suggests a number."),
    "control": ("Control group", "A share of the list to leave alone, so that you can later tell whether it worked."),
    "value_column": ("Worth by column", "If some are worth more than others: in place of one worth for all."),
    "value_times": ("Multiply that column by", "Such as 12, to turn a monthly charge into a year's."),
    "period": ("Application date", "Shows whether the scores hold steady from month to month."),
    "scorecard": ("Make a points scorecard", "Whole points for each answer, which can be added up by hand."),
    "show": ("Show on the list", "What the caller needs to see, such as a name or a phone number."),
    "skip": ("Never contact", "Anyone who meets one of these stays off the list."),
    "rule": ("Today's rule", "Those you single out today meet all of these. The model is compared with that."),
    "aim": ("Outcomes you want", "Fewer, as with cancellations, or more, as with sales."),
    "title": ("Title", "Heads the report, and names it in your list."),
    "case_noun": ("Each row is one of our…", "Such as customers or applicants."),
    "event_noun": ("The outcomes are called…", "Such as cancellations or defaults."),
}  # fmt: skip
FOR_A_PURPOSE = tuple(name for name in WORDS if any(name in purpose.asks for purpose in PURPOSES.values()))
