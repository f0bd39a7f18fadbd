"""Run jobs in other processes, and give their results in order.

Each worker has a pipe of its own and one job at a time. So memory stays flat, and a worker that
dies closes its pipe, where the shared queue of a process pool would wait for ever.
"""

import multiprocessing
import signal
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from ..errors import PPMError

Job = TypeVar("Job")
Result = TypeVar("Result")


def ordered_map(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[Result, None, None]:
    """Like `map`. `work` goes to each worker once, and workers start only as jobs call for them."""
    if workers == 1:
        yield from map(work, jobs)
        return
    processes: list[multiprocessing.Process] = []
    busy: deque[Connection] = deque()
    try:
        for job in jobs:
            if len(processes) < workers:
                pipe, far_end = multiprocessing.Pipe()
                busy.append(pipe)
                process = multiprocessing.Process(target=_serve, args=(work, far_end, list(busy)))
                process.start()
                processes.append(process)
                far_end.close()
                results = []
            else:
                results = [_receive(busy[0])]
                busy.rotate(-1)
            with _expecting_life():
                busy[-1].send(job)
            yield from results
        yield from map(_receive, busy)
    finally:
        for process in processes:
            process.kill()
            process.join()


def _receive(pipe: Connection) -> Any:
    with _expecting_life():
        result, error = pipe.recv()
    if error:
        raise error
    return result


@contextmanager
def _expecting_life() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise PPMError(
            "A worker died, so the run is incomplete: if memory is short, use fewer --workers."
        ) from None


def _serve(work: Callable[[Any], Any], pipe: Connection, inherited: list[Connection]) -> None:
    # The parent decides when to stop. If it is killed, the pipe closes, once no copy is left.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for parents_end in inherited:
        parents_end.close()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(work, pipe.recv()))


def _attempt(work: Callable[[Any], Any], job: Any) -> tuple[Any, Exception | None]:
    try:
        return work(job), None
    except (PPMError, MemoryError) as error:
        return None, error
    except Exception:
        return None, RuntimeError(f"A worker failed:\n{traceback.format_exc()}")
