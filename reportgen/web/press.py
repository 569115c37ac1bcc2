"""Prints the page in a second process, which loads WeasyPrint while this one reads and fits."""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from reportgen.errors import OutputFailure

_PRINTER = Path(__file__).resolve().with_name("printer.py")


class Pdf(NamedTuple):
    content: bytes
    warning: str | None


class Press:
    """Makes one PDF: `submit` the page, do other work, then ask for the `result`."""

    def __init__(self) -> None:
        # -P and the change of folder keep the user's directory off the import path.
        self._child = subprocess.Popen(
            [sys.executable, "-P", _PRINTER],
            cwd=_PRINTER.parent,
            env={**os.environ, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._courier = ThreadPoolExecutor(1)
        self._reply: Future[Pdf] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._courier.shutdown()
        with suppress(OSError):  # part of the request may still be waiting for the dead child
            self._child.__exit__(None, None, None)
        self._child.wait()

    def submit(self, html: str, attachments: Mapping[str, bytes], created: datetime) -> None:
        assert self._reply is None, "a Press makes one PDF"
        self._reply = self._courier.submit(self._exchange, pickle.dumps((html, dict(attachments), created)))

    def result(self) -> Pdf:
        assert self._reply is not None, "nothing was submitted"
        return self._reply.result()

    def _exchange(self, request: bytes) -> Pdf:
        assert self._child.stdin and self._child.stdout
        with suppress(OSError):  # a child that could not start has left already, and its reply says why
            self._child.stdin.write(request)
            self._child.stdin.flush()
        try:
            content, message = pickle.load(self._child.stdout)
        except (EOFError, pickle.UnpicklingError):
            self._child.kill()
            content, message = None, f"The process that prints it ended with status {self._child.wait()}."
        if content is None:
            raise OutputFailure(f"report.pdf could not be made. {message}")
        return Pdf(content, message)
