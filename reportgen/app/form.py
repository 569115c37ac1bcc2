"""One draft's form: which fields stand where, what each offers and holds, and where a refusal goes."""

from reportgen.app import fields, purposes
from reportgen.app.fields import FormField
from reportgen.app.records import Draft, Preview
from reportgen.config.settings import NONE

_GROUPS = {"File only": "Wording and look"}


class Form:
    purposes = purposes.PURPOSES
    operators = fields.OPERATORS
    lift_skips_label = fields.LIFT_SKIPS_LABEL

    def __init__(self, draft: Draft, preview: Preview) -> None:
        self.preview = preview
        self.intent = fields.intent_of(draft.answers)
        self._answers = draft.answers | preview.chosen
        self.in_force = fields.in_force(draft.job, draft.answers)
        self.problem = draft.problem or preview.problem
        self.was_refused = draft.problem is not None
        concerned = self.problem.fields if self.problem else []
        self.at_fault = next((name for name in concerned if name in self.in_force), None)
        self.can_lift_skips = draft.job == "score"
        self.lifts_skips = fields.LIFT_SKIPS in draft.answers

        rest = fields.fields_of(draft.job)

        def take(*names: str) -> list[FormField]:
            return [rest.pop(name) for name in names if name in rest]

        self.about_the_table = take(*purposes.ABOUT_THE_TABLE[draft.job])
        if len(preview.sheets) < 2 and self.at_fault != "sheet":
            self.about_the_table = [field for field in self.about_the_table if field.name != "sheet"]
        if len(draft.files) > 1:
            self.about_the_table += take("join")
        self.has_purpose = fields.has_purpose(draft.job)
        self.for_a_purpose = take(
            *(purposes.FOR_A_PURPOSE if self.has_purpose else purposes.ASKED_AT_FOLLOW_UP)
        )
        self.about_the_report = take(*purposes.ABOUT_THE_REPORT)
        if self.at_fault in rest and not self.was_refused:  # a question about reading, asked before any run
            self.about_the_table += take(self.at_fault or "")
        groups = [field.group for field in rest.values()]
        self.more: dict[str, list[FormField]] = {}
        for field in sorted(rest.values(), key=lambda field: (groups.index(field.group), field.is_group)):
            self.more.setdefault(_GROUPS.get(field.group, field.group), []).append(field)
        self.opens_more = self.at_fault in rest

    def typed(self, field: FormField) -> list[str]:
        return self._answers.get(field.name, [])

    def intents(self, field: FormField) -> list[str]:
        """The purposes that ask for it; none if it is always asked."""
        return [
            intent
            for intent, purpose in self.purposes.items()
            if self.has_purpose and field.name in purpose.asks
        ]

    def conditions(self, field: FormField) -> list[tuple[str, str, str]]:
        return [*fields.conditions(self.typed(field)), ("", "=", "")]

    def options(self, field: FormField, chosen: list[str]) -> dict[str, str]:
        """By value, what to show. What is chosen stays on offer, so that it is refused and not silently lost."""
        preview = self.preview
        offered = {
            "choice": field.choices,
            "sheet": {name: name for name in preview.sheets},
            "outcome": {value: f"{value} ({rows:,})" for value, rows in preview.outcomes.items()},
        }.get(field.widget, {column.name: column.name for column in preview.columns})
        if field.name == "event" and "event" in preview.chosen:
            return offered  # it belongs to the outcome, and changes with it
        if field.name == "case":
            offered = {NONE: "None: each row is a case of its own", **offered}
        if field.name == "score":
            offered = {column.name: column.name for column in preview.columns if column.is_numeric} or offered
        return offered | {value: value for value in chosen if value and value not in offered}
