"""Settings that a run would not use. A flag is then refused; a key of a settings file is only mentioned."""

from dataclasses import replace

from reportgen.config.settings import Settings
from reportgen.errors import Refusal
from reportgen.language.options import flag

Ignored = dict[str, str]  # by setting, why it has no effect
CAMPAIGN = (
    *("contacts", "contact_cost", "event_value", "success_rate", "value_column"),
    *("skip", "control", "aim"),
)


def overruled(settings: Settings) -> Ignored:
    """Those that another setting leaves without effect, whether they were given or not."""
    seed = () if settings.control else ("seed",)
    rules = [
        (settings.split is not None, ("test_size", "folds", *seed), "--split chooses the test rows"),
        (settings.date is not None, ("folds", *seed), "--date chooses the test rows"),
        (settings.folds is not None, ("test_size",), "--folds tests on every row in turn"),
        (settings.test_size == 0, ("date", *seed), "--test-size 0 holds no row back"),
        (
            bool(settings.feature),
            ("shape", "max_correlation", "max_variables", "max_vif", "max_p"),
            "--feature fits exactly the named columns",
        ),
        (
            settings.trials is not None,
            ("event", "non_event"),
            "with --trials, the target is a number of events",
        ),
        (settings.scorecard, ("shape",), "--scorecard puts every number in bands"),
        (
            not settings.scorecard,
            ("base_points", "base_odds", "points_to_double"),
            "only --scorecard gives points",
        ),
        (settings.decision == "approve", CAMPAIGN, "--decision approve plans no campaign"),
        (settings.value_column is not None, ("event_value",), "--value-column gives each row's value"),
        (settings.value_column is None, ("value_times",), "there is no --value-column to multiply"),
        (
            bool(settings.count or settings.trials),
            ("control", "case"),
            "a row that counts several cases names none",
        ),
        (not {"html", "pdf"} & set(settings.formats), ("templates",), "--formats has neither html nor pdf"),
    ]
    return {name: why for holds, names, why in reversed(rules) if holds for name in names}


def among_given(settings: Settings, ignored: Ignored) -> Ignored:
    """Leaving a setting at its default asks for nothing."""
    return {name: why for name, why in ignored.items() if getattr(settings, name) != getattr(Settings, name)}


def refuse_ignored(settings: Settings, ignored: Ignored) -> None:
    for name, why in among_given(settings, ignored).items():
        if name in settings.typed:
            raise Refusal(f"{flag(name)} would have no effect, since {why}. Leave it out.")


def without(settings: Settings, ignored: Ignored) -> Settings:
    refuse_ignored(settings, ignored)
    return replace(settings, **{name: getattr(Settings, name) for name in ignored})
