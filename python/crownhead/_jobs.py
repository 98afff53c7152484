"""Long native work runs on a thread of its own, which leaves the caller's free to see Ctrl-C and show progress."""

import atexit
import contextlib
import queue
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from . import _arguments, _core
from .errors import InvalidInputError

T = TypeVar("T")

_TICK_SECONDS = 0.1
_running: set[Callable[[], None]] = set()


class _Job(Generic[T]):
    def __init__(self, control: _core.Control) -> None:
        self.control = control
        self.stopping = False
        self.result: Future[T] = Future()

    def start(self, work: Callable[[_core.Control], T]) -> None:
        def body() -> None:
            try:
                self.result.set_result(work(self.control))
            except BaseException as fault:
                self.result.set_exception(fault)

        self._thread = threading.Thread(target=body, name="crownhead", daemon=True)
        _running.add(self.stop)
        self._thread.start()

    def stop(self) -> None:
        self.stopping = True
        self.control.stop()
        # The garbage collector may end an abandoned stream from the stream's own thread.
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join()
        _running.discard(self.stop)


@atexit.register
def _stop_all() -> None:
    """A thread that is still in native code when the interpreter ends would bring the process down."""
    for stop in list(_running):
        stop()


def budget(
    builds: bool = False,
    prove: float | None = 0,
    threads: int | None = None,
    *,
    build_limit: float | None = None,
    priced: bool = True,
) -> _core.Control:
    """What one job may spend. Where it may build, ``prove=None`` is a brief search, and elsewhere none."""
    if build_limit is not None and not builds:
        raise InvalidInputError("build_limit goes with auto_generate")
    limit = _core.quick_build_seconds if build_limit is None else _arguments.seconds("build_limit", build_limit)
    proof = _arguments.seconds("prove", prove) if prove is not None else None if builds else 0
    return _core.Control(limit if builds else 0 if priced else None, proof, _arguments.thread_count(threads))


def run(work: Callable[[_core.Control], T], control: _core.Control, on_tick: Callable[[], None] | None = None) -> T:
    """Returns what the work does. Ctrl-C, or an exception in ``on_tick``, stops the work and is raised."""
    job: _Job[T] = _Job(control)
    try:
        job.start(work)
        while not wait([job.result], _TICK_SECONDS).done:
            if on_tick is not None:
                on_tick()
        return job.result.result()
    finally:
        job.stop()


def ask(question: Callable[[_core.Control], T], control: _core.Control) -> T:
    """As `run`, for a question that takes long only if it builds or searches."""
    return question(control) if control.is_brief() else run(question, control)


def stream(
    work: Callable[[Callable[[T], None], _core.Control], None], control: _core.Control
) -> Generator[T, None, None]:
    """Yields what the work delivers. The work waits for the reader, and stops when the generator is closed."""
    job: _Job[None] = _Job(control)
    delivered: queue.Queue[tuple[T] | None] = queue.Queue(maxsize=2)

    def put(entry: tuple[T] | None) -> None:
        while not job.stopping:
            with contextlib.suppress(queue.Full):
                return delivered.put(entry, timeout=_TICK_SECONDS / 10)

    def work_then_end(control: _core.Control) -> None:
        try:
            work(lambda item: put((item,)), control)
        finally:
            put(None)

    try:
        job.start(work_then_end)
        while (entry := delivered.get()) is not None:
            yield entry[0]
        job.result.result()
    finally:
        job.stop()
