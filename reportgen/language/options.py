"""A setting as a sentence names it: by its flag in the command and in files, and by its field in the app."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from reportgen.utils.shell import quoted


@dataclass(frozen=True)
class Option:
    setting: str  # a field of Settings
    value: str | None = None  # to give it

    def __str__(self) -> str:
        return _NAMING.get()(self)


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def as_flag(option: Option) -> str:
    return flag(option.setting) if option.value is None else f"{flag(option.setting)} {quoted(option.value)}"


_NAMING: ContextVar[Callable[[Option], str]] = ContextVar("naming", default=as_flag)


@contextmanager
def naming_options(naming: Callable[[Option], str]) -> Iterator[None]:
    token = _NAMING.set(naming)
    try:
        yield
    finally:
        _NAMING.reset(token)
