"""Where jobs run: on this machine, or on a Dask cluster. A job searches in a worker process of its own."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar, cast

from hatsolve import tuning
from hatsolve.base.errors import HatsolveError, InputError
from hatsolve.runtime.pool import worker_count

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster

log = logging.getLogger("hatsolve")


# Either of these in Dask's configuration gives a client its keys.
TLS_SETTINGS = ("distributed.comm.tls.ca-file", "distributed.client.security-loader")

T = TypeVar("T")

# A job is a function at the top of a module. Its first argument says whether it should end early.
Stop = Callable[[], bool]
# A string is the address of a Dask scheduler.
Scheduler: TypeAlias = "str | Client | Cluster"


class JobLost(Exception):
    """Several workers died while they had the job."""


class SchedulerLost(InputError):
    def __init__(self, address: str) -> None:
        super().__init__(f"lost the Dask scheduler at {address}; the same command resumes the work")
        self.address = address


class Executor(Protocol):
    is_local: bool

    def size(self) -> int:
        """How many jobs can run at once just now."""

    def submit(self, job: Callable[..., T], *arguments: Any) -> Future[T]: ...

    def outcome(self, future: Future[T]) -> T: ...

    def hurry(self, future: Future[Any]) -> None:
        """End a job early, if that can be done."""

    def close(self) -> None: ...


def executor_for(workers: int | None, scheduler: "Scheduler | None") -> Executor:
    if scheduler is not None and workers is not None:
        raise InputError("a cluster has its own workers: give a scheduler or a number of workers, not both")
    return LocalExecutor(workers) if scheduler is None else DaskExecutor(scheduler)


class LocalExecutor:
    is_local = True

    def __init__(self, workers: int | None) -> None:
        self._size = worker_count(workers)
        self._threads = ThreadPoolExecutor(self._size)
        self._stops: dict[Future[Any], threading.Event] = {}

    def size(self) -> int:
        return self._size

    def submit(self, job: Callable[..., T], *arguments: Any) -> Future[T]:
        stop = threading.Event()
        future = self._threads.submit(job, stop.is_set, *arguments)
        self._stops[future] = stop
        return future

    def outcome(self, future: Future[T]) -> T:
        del self._stops[future]
        return future.result()

    def hurry(self, future: Future[Any]) -> None:
        self._stops[future].set()

    def close(self) -> None:
        for stop in self._stops.values():
            stop.set()
        self._threads.shutdown(cancel_futures=True)


def _never() -> bool:
    return False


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
            tuning.DASK_CONNECT_SECONDS + 1,
            lambda: client(scheduler, timeout=tuning.DASK_CONNECT_SECONDS, set_as_default=False),
        )
    except Exception as error:
        reason = str(error.__cause__ or error).strip().split("\n")[0]
        raise InputError(f"no Dask scheduler answers at {address}: {reason}") from None


class DaskExecutor:
    """A client or a cluster that the caller gives stays open afterwards."""

    is_local = False

    def __init__(self, scheduler: Scheduler) -> None:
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
        if time.monotonic() > self._counted_at + tuning.DASK_RECOUNT_SECONDS:
            try:
                size = sum(self._client.nthreads(callback_timeout=tuning.DASK_SILENT_SECONDS).values())
            except Exception:
                raise SchedulerLost(self._address) from None
            if not size and self._size != 0:
                log.warning(f"waiting for a worker to join the scheduler at {self._address}")
            self._size, self._counted_at = size, time.monotonic()
        return self._size or 0

    def submit(self, job: Callable[..., T], *arguments: Any) -> Future[T]:
        try:
            future: Future[T] = self._executor.submit(job, _never, *arguments)
        except Exception:
            raise SchedulerLost(self._address) from None
        return future

    def outcome(self, future: Future[T]) -> T:
        from distributed import KilledWorker

        try:
            return future.result()
        except HatsolveError:
            raise
        except KilledWorker:
            raise JobLost from None
        except (CancelledError, OSError):
            raise SchedulerLost(self._address) from None
        except Exception as error:
            raise InputError(
                f"a job failed on the cluster: {error!r:.300}; "
                "the scheduler and every worker need the same hatsolve as this machine"
            ) from None

    def hurry(self, future: Future[Any]) -> None:
        """Dask cannot stop a running job, which ends at its own deadline."""

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone.
            # Both ways withdraw the jobs that have not begun.
            end = self._client.close if self._owns_client else partial(self._executor.shutdown, wait=False)
            _within(tuning.DASK_CONNECT_SECONDS / 2, end)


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
