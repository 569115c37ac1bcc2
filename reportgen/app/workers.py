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

from reportgen.app.messages import message_of
from reportgen.app.records import Message
from reportgen.errors import OutputFailure, Refusal

_SPAWN = multiprocessing.get_context("spawn")  # the only way on Windows, and the safe one beside threads
_NEEDED = (
    "reportgen.app.preview",
    "reportgen.app.tasks",
    "reportgen.render.excel",
    "reportgen.render.html.page",
)
_STOPPED = Message.plain(
    "The work stopped before it was done, most likely for lack of memory. Nothing was written. "
    "Close other programs and try again, or use a copy of the file with fewer rows or columns."
)


@dataclass(frozen=True)
class Completion:
    """With neither a result nor a problem, it was cancelled."""

    result: Any = None
    problem: Message | None = None


class Worker:
    """A process that loads the libraries, and then waits for its one task."""

    def __init__(self) -> None:
        self.pipe, theirs = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_work, args=(theirs,), daemon=True)
        with theirs:
            self.process.start()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class WorkerPool:
    """Keeps one worker ready, since loading takes longer than most tasks."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_closed = False
        self._worker: Worker | None = Worker()

    def take(self) -> Worker:
        with self._lock:
            worker = self._worker
            self._worker = None
        if worker and not worker.process.is_alive():
            worker.stop()
            worker = None
        return worker or Worker()

    def refill(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._worker = self._worker or Worker()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._worker:
                self._worker.stop()
                self._worker = None


class Task:
    """Calls `task`, named as module:function, with these keywords and `progress`."""

    def __init__(
        self,
        pool: WorkerPool,
        task: str,
        *,
        then: Callable[[Completion], None] | None = None,
        **arguments: object,
    ) -> None:
        self.stages = ["Starting"]
        self.completion: Completion | None = None
        self._cancelled = False
        self._pool = pool
        self._worker = pool.take()
        self._listener = threading.Thread(target=self._listen, args=((task, arguments), then), daemon=True)
        self._listener.start()

    @property
    def is_active(self) -> bool:
        return self.completion is None

    def wait(self) -> Completion:
        self._listener.join()
        return self.completion or Completion(problem=_STOPPED)

    def cancel(self) -> None:
        self._cancelled = True
        self._worker.process.kill()
        self.wait()

    def _listen(self, request: object, then: Callable[[Completion], None] | None) -> None:
        try:
            with self._worker.pipe as pipe:
                pipe.send(request)
                while isinstance(message := pipe.recv(), str):
                    self.stages.append(message)
        except (EOFError, OSError):
            message = Completion(problem=None if self._cancelled else _STOPPED)
        self._worker.process.join()
        try:
            if then:
                then(message)
        finally:
            self.completion = message
            self._pool.refill()  # not sooner: it would slow this task


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process

    def progress(stage: str) -> None:
        pipe.send(stage)  # fails once the server is gone, which ends the task

    try:
        for module in _NEEDED:  # while the user is still choosing
            pkgutil.resolve_name(module)
        task, arguments = pipe.recv()  # fails likewise
        completion = Completion(pkgutil.resolve_name(task)(**arguments, progress=progress))
    except (Refusal, OutputFailure) as error:
        completion = Completion(problem=message_of(error))
    except MemoryError:
        completion = Completion(problem=_STOPPED)
    except Exception as error:
        fault = f"{type(error).__name__}: {error}"
        problem = f"reportgen ran into a fault of its own, and wrote nothing. Please report it: {fault}"
        completion = Completion(problem=Message.plain(problem))
    with suppress(OSError):  # the server may have gone
        pipe.send(completion)
