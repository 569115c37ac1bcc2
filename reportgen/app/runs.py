"""Work in a child process, so that a crash or a cancel leaves the page up."""

import gc
import multiprocessing
import os
import pkgutil
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from reportgen.errors import OutputFailure, Refusal

_SPAWN = multiprocessing.get_context("spawn")  # the only way on Windows, and the safe one beside threads
_STOPPED = (
    "The work stopped before it was done, most likely for lack of memory. Nothing was written. "
    "Close other programs and try again, or use a copy of the file with fewer rows or columns."
)


@dataclass(frozen=True)
class Ending:
    """With neither a result nor a problem, it was cancelled."""

    result: Any = None
    problem: str | None = None


class Run:
    """Calls `task`, named as module:function, with these arguments and a progress function."""

    def __init__(self, task: str, *arguments: object, then: Callable[[Ending], None] | None = None) -> None:
        self.stages = ["Starting"]
        self.ending: Ending | None = None
        self._cancelled = False
        reader, writer = _SPAWN.Pipe(duplex=False)
        self._process = _SPAWN.Process(target=_work, args=(writer, task, arguments), daemon=True)
        with writer:
            self._process.start()
        self._listener = threading.Thread(target=self._listen, args=(reader, then), daemon=True)
        self._listener.start()

    @property
    def is_active(self) -> bool:
        return self.ending is None

    def wait(self) -> Ending:
        self._listener.join()
        return self.ending or Ending(problem=_STOPPED)

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()
        self.wait()

    def _listen(self, reader: Connection, then: Callable[[Ending], None] | None) -> None:
        try:
            with reader:
                while isinstance(message := reader.recv(), str):
                    self.stages.append(message)
        except (EOFError, OSError):
            message = Ending(problem=None if self._cancelled else _STOPPED)
        self._process.join()
        try:
            if then:
                then(message)
        finally:
            self.ending = message


def _work(pipe: Connection, task: str, arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process
    gc.disable()  # one task, then exit

    def progress(stage: str) -> None:
        pipe.send(stage)  # fails once the server is gone, which ends the task

    try:
        ending = Ending(pkgutil.resolve_name(task)(*arguments, progress))
    except (Refusal, OutputFailure) as error:
        ending = Ending(problem=str(error))
    except MemoryError:
        ending = Ending(problem=_STOPPED)
    except Exception as error:
        fault = f"{type(error).__name__}: {error}"
        ending = Ending(
            problem=f"reportgen met a fault of its own, and wrote nothing. Please report it: {fault}"
        )
    try:
        pipe.send(ending)
    finally:
        os._exit(0)
