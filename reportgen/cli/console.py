"""Standard output and error, which may be closed, broken or in any code page, and must never end a run."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

import click

from reportgen.utils.text import printable


class _LossyWriter(io.RawIOBase):
    """Drops what cannot be written: the report and the exit status matter more than the lines about them."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream.isatty()

    def write(self, content: Any) -> int:
        with suppress(OSError):
            self._stream.buffer.write(content)
            self._stream.buffer.flush()
        return len(content)


def guard_streams() -> None:
    """A scheduler may close a stream, and pythonw has none: Python then sets it to None."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Opened in this order, each takes its own number, which a report's file could otherwise get.
        stream: Any = getattr(sys, name) or open(os.devnull, mode, encoding="utf-8")  # noqa: PTH123, SIM115
        if mode == "w":
            raw: Any = _LossyWriter(stream)
            stream = io.TextIOWrapper(raw, stream.encoding, "backslashreplace", write_through=True)
        setattr(sys, name, stream)


def say(lines: list[str], *, err: bool = False) -> None:
    for line in lines:
        click.echo(printable(line), err=err)


@contextmanager
def status_line(*, quiet: bool) -> Iterator[Callable[[str], None]]:
    """On a terminal, one line that names the present stage, and is gone at the end."""
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if not quiet and sys.stderr.isatty():
            click.echo(f"\r{' ' * len(shown)}\r{text}", nl=False, err=True)
            shown = text

    try:
        yield show
    finally:
        show("")
