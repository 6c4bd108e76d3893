"""A job's translating, on a Dask cluster whose workers see the inputs and the model at the same paths."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from patentmt.errors import PatentmtError
from patentmt.jobs.tasks import Drafted, Job, Outcome, Task
from patentmt.progress import log

if TYPE_CHECKING:
    from patentmt.jobs.worker import Worker

# The engine uses all of a worker's cores, so the worker's threads take turns.
_turn = threading.Lock()


@lru_cache(maxsize=1)
def _worker(job: Job) -> "Worker":
    from patentmt.jobs.worker import Worker

    return Worker(job)


def _run_batch(job: Job, batch: list[Task]) -> list[Drafted | Outcome]:
    with _turn:
        return list(_worker(job).run([batch]))


def run_on_cluster(job: Job, batches: Iterator[list[Task]], scheduler: str) -> Iterator[Drafted | Outcome]:
    """What the workers send, batch by batch as they finish. Dask gives a lost worker's batches to another."""
    from distributed import Client, KilledWorker, as_completed
    from distributed.client import FutureCancelledError

    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PatentmtError(f"no Dask scheduler answers at {scheduler} ({error}).") from error

    with client:
        if not client.nthreads():
            log.info("Waiting for a worker to join %s.", scheduler)
        under_way = {}
        finished = as_completed(loop=client.loop)

        def submit(batch: list[Task]) -> None:
            future = client.submit(_run_batch, job, batch, pure=False)
            under_way[future.key] = batch
            finished.add(future)

        try:
            while True:
                # Two batches for each worker keep it busy, and bound the results that wait in memory.
                room = 2 * max(len(client.nthreads()), 1) - len(under_way)
                for batch in islice(batches, max(room, 0)):
                    submit(batch)
                if not under_way:
                    return
                batch = under_way.pop((future := next(finished)).key)
                try:
                    yield from future.result()
                except KilledWorker:
                    if len(batch) == 1:
                        yield Outcome(batch[0].name, failure=f"{batch[0].path}: every worker that took it died.")
                    else:  # alone, the document at fault takes no other with it
                        for task in batch:
                            submit([task])
        except (OSError, FutureCancelledError) as error:
            raise PatentmtError(f"the cluster failed ({error}). Run the same command to do what is left.") from error
