"""A queue of jobs, such as cubes or the graphs of a census, on this machine or on a Dask cluster.

A job is a function at the top of a module. It runs in a thread, and searches in a worker process of its own.
Its first argument is a deadline, which passes when the job is no longer wanted.
"""

import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, cast

from hatsolve.model.errors import HatsolveError, InputError
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.pool import worker_count

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster

log = logging.getLogger("hatsolve")

CONNECT_SECONDS = 7  # For a Dask scheduler to answer at first.
RECOUNT_SECONDS = 1.0  # Between two counts of its workers.
SILENT_SECONDS = 60  # Until a silent scheduler counts as lost.
# Either of these in Dask's configuration gives a client its keys.
TLS_SETTINGS = ("distributed.comm.tls.ca-file", "distributed.client.security-loader")

Tag = TypeVar("Tag")
# A string is the address of a Dask scheduler.
Scheduler: TypeAlias = "str | Client | Cluster"


class SchedulerLost(InputError):
    def __init__(self, address: str) -> None:
        super().__init__(f"lost the Dask scheduler at {address}; the same command resumes the work")
        self.address = address


class JobQueue(ABC, Generic[Tag]):
    """Each job has a tag, by which its owner knows it."""

    is_local: bool

    def __init__(self) -> None:
        self.running: dict[Future[Any], Tag] = {}
        self._stopped: dict[Future[Any], threading.Event] = {}

    def submit(self, tag: Tag, job: Callable[..., Any], *arguments: Any) -> None:
        stopped = threading.Event()
        future = self._start(job, _JobDeadline(Deadline(is_users=True), stopped), *arguments)
        self.running[future], self._stopped[future] = tag, stopped

    def finished(self) -> Iterator[tuple[Tag, Any]]:
        """Each job that has ended, with its outcome. That is None if several Dask workers died with it."""
        for future in [future for future in self.running if future.done()]:
            del self._stopped[future]
            yield self.running.pop(future), self._outcome(future)

    def stop(self, unwanted: Callable[[Tag], bool]) -> None:
        """End some jobs early. Those on a cluster do not hear of it, and go on to the end of their budget."""
        for future, tag in self.running.items():
            if unwanted(tag):
                self._stopped[future].set()

    @abstractmethod
    def size(self) -> int:
        """How many jobs can run at once just now."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _start(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def _outcome(self, future: Future[Any]) -> Any:
        return future.result()


class _JobDeadline(Deadline):
    """It also passes when its job is stopped. Another process gets a plain deadline in its place."""

    def __init__(self, plain: Deadline, stopped: threading.Event) -> None:
        super().__init__(plain.at, plain.is_users)
        self._stopped = stopped

    def within(self, seconds: float) -> Deadline:
        return _JobDeadline(super().within(seconds), self._stopped)

    @property
    def remaining(self) -> float:
        return 0.0 if self._stopped.is_set() else super().remaining

    def __reduce__(self) -> tuple[type[Deadline], tuple[float, bool]]:
        return Deadline, (self.at, self.is_users)


def job_queue(workers: int | None, scheduler: "Scheduler | None") -> JobQueue[Any]:
    if scheduler is not None and workers is not None:
        raise InputError("a cluster has its own workers: give a scheduler or a number of workers, not both")
    return LocalQueue(workers) if scheduler is None else DaskQueue(scheduler)


class LocalQueue(JobQueue[Tag]):
    is_local = True

    def __init__(self, workers: int | None) -> None:
        super().__init__()
        self._size = worker_count(workers)
        self._threads = ThreadPoolExecutor(self._size)

    def size(self) -> int:
        return self._size

    def _start(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._threads.submit(job, *arguments)

    def close(self) -> None:
        self.stop(lambda _: True)
        self._threads.shutdown(cancel_futures=True)


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """A client that is closed while it tries to reconnect logs a long traceback, which says nothing."""
    import asyncio

    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def _connect(scheduler: "str | Cluster") -> Any:
    """A cluster brings its own TLS keys. For an address, Dask reads them from its configuration."""
    import dask.config
    import distributed

    address = scheduler if isinstance(scheduler, str) else scheduler.scheduler_address
    has_keys = not isinstance(scheduler, str) or any(dask.config.get(key, None) for key in TLS_SETTINGS)
    if address.startswith("tls://") and not has_keys:
        raise InputError(
            f"{address} needs TLS keys: set DASK_DISTRIBUTED__COMM__TLS__CA_FILE and "
            "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT, or in Python pass the cluster itself as scheduler="
        )
    client: Callable[..., Any] = distributed.Client
    try:
        return _within(
            CONNECT_SECONDS + 1,
            lambda: client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False),
        )
    except Exception as error:
        reason = str(error.__cause__ or error).strip().split("\n")[0]
        raise InputError(f"no Dask scheduler answers at {address}: {reason}") from None


class DaskQueue(JobQueue[Tag]):
    """A client or a cluster that the caller gives stays open afterwards."""

    is_local = False

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__()
        if find_spec("distributed") is None:
            raise InputError('a scheduler needs Dask: run pip install ".[cluster]" in the hatsolve checkout')
        from distributed import Client
        from distributed.deploy.cluster import Cluster

        is_address = isinstance(scheduler, str) and scheduler.strip()
        if not is_address and not isinstance(scheduler, Client | Cluster):
            raise InputError(
                "the scheduler must be a Dask client, a Dask cluster, or an address such as tls://HOST:8786, "
                f"not {scheduler!r:.60}"
            )
        logging.getLogger("distributed.client").addFilter(_is_no_cancellation)
        self._owns_client = not isinstance(scheduler, Client)
        self._client = scheduler if isinstance(scheduler, Client) else _connect(scheduler)
        if self._client.status != "running" or self._client.asynchronous:
            raise InputError("the Dask client must be open, and not asynchronous")
        self._address: str = cast(Any, self._client.scheduler).address
        if self._address.startswith("tcp://"):
            log.warning(
                f"warning: the scheduler at {self._address} has no TLS, "
                "so anyone who can reach it can run code as you"
            )
        self._size: int | None = None
        self._counted_at = 0.0
        self._executor = self._client.get_executor(pure=False)

    def size(self) -> int:
        if time.monotonic() > self._counted_at + RECOUNT_SECONDS:
            try:
                size = sum(self._client.nthreads(callback_timeout=SILENT_SECONDS).values())
            except Exception:
                raise SchedulerLost(self._address) from None
            if not size and self._size != 0:
                log.warning(f"waiting for a worker to join the scheduler at {self._address}")
            self._size, self._counted_at = size, time.monotonic()
        return self._size or 0

    def _start(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(job, *arguments)
        except Exception:
            raise SchedulerLost(self._address) from None
        return future

    def _outcome(self, future: Future[Any]) -> Any:
        from distributed import KilledWorker

        try:
            return future.result()
        except HatsolveError:
            raise
        except KilledWorker:
            return None
        except (CancelledError, OSError):
            raise SchedulerLost(self._address) from None
        except Exception as error:
            raise InputError(
                f"a job failed on the cluster: {error!r:.300}; "
                "the scheduler and every worker need the same hatsolve as this machine"
            ) from None

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone.
            # Both ways withdraw the jobs that have not begun.
            end = self._client.close if self._owns_client else partial(self._executor.shutdown, wait=False)
            _within(CONNECT_SECONDS / 2, end)


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Dask's own time limits do not cover a peer that accepts a connection and then says nothing."""
    answer: Future[Any] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    if not answer.done():
        raise TimeoutError(f"nothing came within {seconds} seconds")
    return answer.result()
