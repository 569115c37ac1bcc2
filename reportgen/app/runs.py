"""Work in a child process, so that a crash or a cancel leaves the page up."""

import multiprocessing
import pkgutil
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from reportgen.errors import OutputFailure, Refusal

_SPAWN = multiprocessing.get_context("spawn")  # the only way on Windows, and the safe one beside threads
_NEEDED = (
    "reportgen.app.preview",
    "reportgen.app.tasks",
    "reportgen.render.excel",
    "reportgen.render.html.page",
)
_STOPPED = (
    "The work stopped before it was done, most likely for lack of memory. Nothing was written. "
    "Close other programs and try again, or use a copy of the file with fewer rows or columns."
)


@dataclass(frozen=True)
class Ending:
    """With neither a result nor a problem, it was cancelled."""

    result: Any = None
    problem: str | None = None


class Child:
    """A process that loads the libraries, and then waits for its one task."""

    def __init__(self) -> None:
        self.pipe, theirs = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_work, args=(theirs,), daemon=True)
        with theirs:
            self.process.start()

    def dismiss(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Standby:
    """Keeps a child ready, since loading takes longer than most tasks."""

    def __init__(self) -> None:
        self._lock, self._is_closed = threading.Lock(), False
        self._child: Child | None = Child()

    def take(self) -> Child:
        with self._lock:
            child, self._child = self._child, None
        if child and not child.process.is_alive():
            child.dismiss()
            child = None
        return child or Child()

    def refill(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._child = self._child or Child()

    def close(self) -> None:
        with self._lock:
            child, self._child, self._is_closed = self._child, None, True
        if child:
            child.dismiss()


class Task:
    """Calls `task`, named as module:function, with these arguments and a progress function."""

    def __init__(
        self, standby: Standby, task: str, *arguments: object, then: Callable[[Ending], None] | None = None
    ) -> None:
        self.stages = ["Starting"]
        self.ending: Ending | None = None
        self._cancelled = False
        self._standby, self._child = standby, standby.take()
        self._listener = threading.Thread(target=self._listen, args=((task, arguments), then), daemon=True)
        self._listener.start()

    @property
    def is_active(self) -> bool:
        return self.ending is None

    def wait(self) -> Ending:
        self._listener.join()
        return self.ending or Ending(problem=_STOPPED)

    def cancel(self) -> None:
        self._cancelled = True
        self._child.process.kill()
        self.wait()

    def _listen(self, request: object, then: Callable[[Ending], None] | None) -> None:
        try:
            with self._child.pipe as pipe:
                pipe.send(request)
                while isinstance(message := pipe.recv(), str):
                    self.stages.append(message)
        except (EOFError, OSError):
            message = Ending(problem=None if self._cancelled else _STOPPED)
        self._child.process.join()
        try:
            if then:
                then(message)
        finally:
            self.ending = message
            self._standby.refill()  # not sooner: it would slow this task


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process

    def progress(stage: str) -> None:
        pipe.send(stage)  # fails once the server is gone, which ends the task

    try:
        for module in _NEEDED:  # while the user is still choosing
            pkgutil.resolve_name(module)
        task, arguments = pipe.recv()  # fails likewise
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
    with suppress(OSError):  # the server may have gone
        pipe.send(ending)
