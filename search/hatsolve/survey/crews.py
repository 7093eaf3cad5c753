"""Where the jobs of a census run: in processes on this machine, or on a Dask cluster."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, Protocol

from hatsolve.base.errors import HatsolveError, InputError
from hatsolve.runtime.pool import Pool
from hatsolve.survey.attempts import Job, Outcome, Slots, run_on_cluster

log = logging.getLogger("hatsolve")

CONNECT_SECONDS = 7
RECOUNT_SECONDS = 1.0
SILENT_SECONDS = 60


class Crew(Protocol):
    # Whether the evidence in an outcome has passed this machine's verifier.
    trusted: bool

    def size(self) -> int:
        """How many jobs can run at once just now."""

    def submit(self, job: Job) -> Future[Outcome]: ...

    def outcome(self, future: Future[Outcome]) -> Outcome: ...

    def hurry(self, future: Future[Outcome]) -> None:
        """End a job early, if that can be done."""

    def close(self) -> None: ...


class LocalCrew:
    trusted = True

    def __init__(self, workers: int | None) -> None:
        self._size = Pool(workers).size
        self._threads = ThreadPoolExecutor(self._size)
        self._slots = Slots()
        self._stops: dict[Future[Outcome], threading.Event] = {}

    def size(self) -> int:
        return self._size

    def submit(self, job: Job) -> Future[Outcome]:
        stop = threading.Event()
        future = self._threads.submit(self._slots.run, job, stop)
        self._stops[future] = stop
        return future

    def outcome(self, future: Future[Outcome]) -> Outcome:
        del self._stops[future]
        return future.result()

    def hurry(self, future: Future[Outcome]) -> None:
        self._stops[future].set()

    def close(self) -> None:
        for stop in self._stops.values():
            stop.set()
        self._threads.shutdown(cancel_futures=True)
        self._slots.close()


class ClusterCrew:
    trusted = False

    def __init__(self, address: str) -> None:
        if find_spec("distributed") is None:
            raise InputError('a scheduler needs Dask: run pip install ".[cluster]" in the hatsolve checkout')
        if not isinstance(address, str) or not address.strip():
            raise InputError("the scheduler's address must look like tcp://HOST:8786")
        import distributed

        self._address = address
        self._size: int | None = None
        self._counted_at = 0.0
        client: Callable[..., Any] = distributed.Client
        try:
            self._client = _within(
                CONNECT_SECONDS + 1, lambda: client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            )
        except Exception as error:
            reason = str(error.__cause__ or error).strip().split("\n")[0]
            raise InputError(f"no Dask scheduler answers at {address}: {reason}") from None
        self._executor = self._client.get_executor(pure=False)

    def size(self) -> int:
        if time.monotonic() > self._counted_at + RECOUNT_SECONDS:
            try:
                size = sum(self._client.nthreads(callback_timeout=SILENT_SECONDS).values())
            except Exception:
                raise self._lost() from None
            if not size and self._size != 0:
                log.warning(f"waiting for a worker to join the scheduler at {self._address}")
            self._size, self._counted_at = size, time.monotonic()
        return self._size or 0

    def submit(self, job: Job) -> Future[Outcome]:
        try:
            future: Future[Outcome] = self._executor.submit(run_on_cluster, job)
        except Exception:
            raise self._lost() from None
        return future

    def outcome(self, future: Future[Outcome]) -> Outcome:
        from distributed import KilledWorker

        try:
            return future.result()
        except HatsolveError:
            raise
        except KilledWorker:
            log.warning("a graph was given up, since several workers died while they had it")
            return Outcome((), 0.0, exhausted=True)
        except (CancelledError, OSError):
            raise self._lost() from None
        except Exception as error:
            raise InputError(
                f"a job failed on the cluster: {error!r:.300}; "
                "the scheduler and every worker need the same hatsolve as this machine"
            ) from None

    def hurry(self, future: Future[Outcome]) -> None:
        """Dask cannot stop a running job, which ends at its own deadline."""

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone.
            _within(CONNECT_SECONDS / 2, self._client.close)

    def _lost(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self._address}; the same command resumes the census")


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
