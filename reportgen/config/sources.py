"""Settings from flags, keywords and a TOML file, checked; and the same settings written back as TOML."""

import base64
import io
import operator
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args, get_type_hints

from reportgen.config.ignored import overruled, refuse_ignored
from reportgen.config.settings import ABOUT, FORMATS, NONE, REPEATABLE, Settings
from reportgen.errors import Refusal, nearest
from reportgen.language.messages import listed
from reportgen.language.options import flag
from reportgen.utils.text import clip, fold

NOT_SAVED = ("out", "quiet", "templates")  # they name folders, or change no file
_RIVALS = (
    {"test_size", "folds"},
    {"event_value", "value_column"},
)  # a flag for one of these replaces the file's choice of another
_ADDED_TO = {"exclude", "skip"}  # barring one more column or customer must not let the file's back in
_WITH_A_MODEL = ("score", "follow-up")
_MOST_LOGO_BYTES = 1_000_000
_LIMITS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def settings_for(command: str, given: Mapping[str, Any], config: Path | None = None) -> Settings:
    """What is `given` wins over the file. One file may serve every command, so its other keys are skipped."""
    values = {} if config is None else _read_file(config)
    values = {name: value for name, value in values.items() if command in ABOUT[name].commands}
    typed = _named(given, "")
    for name in typed:
        if command not in ABOUT[name].commands:
            raise Refusal(f'The setting "{name}" does not apply to {command}.')
    for rivals in _RIVALS:
        if rivals & typed.keys():
            values = {name: value for name, value in values.items() if name not in rivals}
    if command in _WITH_A_MODEL and fold(str(typed.get("target", ""))) not in (
        "",
        fold(str(values.get("target"))),
    ):
        # The file's event belongs to another column, and may mean the opposite in this one.
        values = {name: value for name, value in values.items() if name not in ("event", "non_event")}
    checked = {name: _checked(name, value) for name, value in (values | typed).items()}
    for name in _ADDED_TO & typed.keys() & values.keys():
        if not (name == "skip" and NONE in map(fold, checked[name])):
            checked[name] = tuple(dict.fromkeys((*_checked(name, values[name]), *checked[name])))
    settings = Settings(**checked, typed=frozenset(typed))
    if command == "evaluate" and not settings.score:
        raise Refusal("Name the column that holds the scores with --score COLUMN.")
    if settings.lifts_skips and command != "score" and "skip" in typed:
        raise Refusal(
            "--skip none lifts the skips of a model that is being scored, so it has no effect here. Leave it out."
        )
    _refuse_together(settings, "split", "date", why="each choose the test rows")
    _refuse_together(settings, "count", "trials", "weight", why="each say what a row stands for")
    refuse_ignored(settings, overruled(settings))
    return settings


def _refuse_together(settings: Settings, *names: str, why: str) -> None:
    if len(given := [flag(name) for name in names if getattr(settings, name) is not None]) > 1:
        raise Refusal(f"{listed(given)} {why}. Give one of them.")


def _read_file(path: Path) -> dict[str, Any]:
    try:
        values = _named(tomllib.loads(path.read_text("utf-8-sig")), f" in {path.name}")
    except OSError as error:
        raise Refusal(f"The settings file {path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise Refusal(
            f"{path.name} is not TOML saved as UTF-8: {error}.\n"
            'Text needs quotes, as in target = "Churn", and a Windows path needs single ones.'
        ) from error
    for name in ("logo", "templates", "out"):
        if isinstance(value := values.get(name), str) and not value.startswith("data:"):
            values[name] = str(path.parent / value)
    return values


def _named(values: Mapping[str, Any], where: str) -> dict[str, Any]:
    named = {}
    for key, value in values.items():
        name = re.sub("[- ]", "_", fold(key))
        if name == "month_first" and isinstance(value, bool):
            name, value = "day_first", not value
        if name not in ABOUT:
            raise Refusal(f'There is no setting "{clip(key)}"{where}. {nearest(name, ABOUT)}')
        if value is not None:
            named[name] = value
    return named


def _checked(name: str, value: Any) -> Any:
    about, kind = ABOUT[name], get_type_hints(Settings)[name]
    called = flag(name) if about.is_flag else name
    value = _of_kind(_shaped(name, value, kind), kind, f'{called} is "{clip(str(value))}"')
    limits = {**about.limits, "lt": 1e15} if about.limits and value >= 1e15 else about.limits
    if not all(getattr(operator, test)(value, limit) for test, limit in limits.items()):
        wish = " and ".join(f"{_LIMITS[test]} {limit:,.16g}" for test, limit in limits.items())
        raise Refusal(f"{called} is {value}, but should be {wish}.")
    if name == "formats" and (strange := set(value) - set(FORMATS)):
        raise Refusal(f'--formats has no "{min(strange)}". {nearest(min(strange), [*FORMATS, "none"])}')
    if name == "colour" and not re.fullmatch("#[0-9A-Fa-f]{6}", value):
        raise Refusal(f'colour is "{clip(value)}", but should be written like "#12436D".')
    if name == "templates" and not value.is_dir():
        raise Refusal(f"--templates {value} is not a folder.")
    if name in ("action", "currency", "case_noun", "event_noun") and len(value) > (
        40 if "noun" in name else 20
    ):
        raise Refusal(f'{name} is "{clip(value)}", but should be shorter.')
    return _embedded(value) if name == "logo" else value


def _of_kind(value: Any, kind: Any, given: str) -> Any:
    """Most runs give only names, paths and switches, and need not wait for pydantic to load."""
    if isinstance(value, bool) and kind in (bool, bool | None):
        return value
    if isinstance(value, str) and value.isprintable() and kind in (str, str | None, Path | None):
        return Path(value) if kind == Path | None else value
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        wish = error.errors()[0]["msg"].partition(", unable")[0].replace("Input should", "should")
        raise Refusal(f"{given}, but {wish}.") from error


def _shaped(name: str, value: Any, kind: object) -> Any:
    """Accept the forms that people write: one value for a list, a number for a label."""
    if name == "formats":
        words = re.findall(r"[^,\s]+", value.lower()) if isinstance(value, str) else value
        return () if words in (["none"], ("none",)) else words
    if name in ("reference", "cuts", "blank") and isinstance(value, Mapping):
        lists = {column: each if isinstance(each, list | tuple) else [each] for column, each in value.items()}
        if name == "cuts":
            return [f"{column}={','.join(map(str, cuts))}" for column, cuts in lists.items()]
        return [f"{column}={item}" for column, items in lists.items() for item in items]
    if name in REPEATABLE:
        several = hasattr(value, "__iter__") and not isinstance(value, str | Mapping)
        return [str(item) for item in value] if several else [str(value)]
    if isinstance(value, str) and {float, int} & {kind, *get_args(kind)}:
        return _as_typed(value)
    if kind == str | None and not isinstance(value, list | Mapping):
        return str(value)
    return {"a4": "A4", "letter": "Letter"}.get(str(value).lower(), value) if name == "paper" else value


def _as_typed(text: str) -> str | float:
    """A number as people write money and shares: £1,000, 0,25 or 25%."""
    bare = text.strip().strip("$€£¥₹ ")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", bare):
        return bare.replace(",", "")
    if found := re.fullmatch(r"(\d+)(?:[.,](\d+))? ?(%?)", bare):
        number = f"{found[1]}.{found[2]}" if found[2] else found[1]
        return float(f"{number}e-2") if found[3] else number
    return text


def _embedded(logo: str) -> str:
    """As a data: URI, so that the saved settings need no other file."""
    from PIL import Image

    try:
        content = (
            base64.b64decode(logo.partition(",")[2]) if logo.startswith("data:") else Path(logo).read_bytes()
        )
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as image:
            image.load()
            kind = "png" if image.format == "PNG" else "jpeg"
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise Refusal(f"The logo {clip(logo)} is not a PNG or JPEG file that can be read.") from error
    if len(content) > _MOST_LOGO_BYTES:
        raise Refusal(
            f"The logo {clip(logo)} has {len(content):,} bytes; the limit is 1 MB. Save it smaller."
        )
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def saved_values(settings: Settings, command: str) -> dict[str, Any]:
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in asdict(settings).items()
        if name in ABOUT and command in ABOUT[name].commands and name not in NOT_SAVED
    }


def to_toml(settings: Settings, command: str) -> str:
    import tomlkit

    document = tomlkit.document()
    document.add(tomlkit.comment(f"The settings of one run of reportgen {command}. Repeat it with --config."))
    values = saved_values(settings, command)
    for name in sorted(values, key=lambda name: name == "labels"):  # a table must come last
        if values[name] is None:
            document.add(tomlkit.comment(f"{name} is not set"))
        else:
            document.add(name, values[name])
    return tomlkit.dumps(document)
