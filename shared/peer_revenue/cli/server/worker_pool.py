"""Hands requests to workers in the fair queue's order, and starts another worker when one would be used."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from peer_revenue.cli.server.fair_queue import WORKERS, FairQueue, Lane
from peer_revenue.cli.server.worker import WorkerProcess
from peer_revenue.errors import NotReady
from peer_revenue.web.request import Event


class WorkerPool:
    """It belongs to one event loop, and takes no locks."""

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._prepare = prepare
        self._queue: FairQueue[tuple[Event, asyncio.Future[Event]]] = FairQueue()
        self._workers: list[WorkerProcess] = []
        self._idle: list[WorkerProcess] = []
        self._may_grow = True
        # The loop holds its tasks only weakly.
        self._tasks: set[asyncio.Task[None]] = set()

    async def answer(self, lane: Lane, event: Event) -> Event:
        reply: asyncio.Future[Event] = asyncio.get_running_loop().create_future()
        self._queue.add(lane, (event, reply))
        self._dispatch()
        return await reply

    def grow(self) -> None:
        """One at a time, since a short wait needs no more than that."""
        self._workers = [worker for worker in self._workers if worker.is_alive]
        if self._may_grow and len(self._workers) < WORKERS:
            self._workers.append(worker := WorkerProcess(self._prepare))
            self._may_grow = False
            self._in_background(self._admit(worker))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for worker in self._workers:
            worker.end()

    def _dispatch(self) -> None:
        while lane := self._queue.next_lane():
            if not self._idle:
                self.grow()
                return
            # The one used last has the warmest caches.
            if (worker := self._idle.pop()).is_alive:
                self._in_background(self._run(worker, lane, *self._queue.start(lane)))

    async def _admit(self, worker: WorkerProcess) -> None:
        if await asyncio.to_thread(worker.wait_until_ready):
            self._idle.append(worker)
        else:
            # It has printed why. The next would fail alike if it started at once.
            await asyncio.sleep(5)
        self._may_grow = True
        self._dispatch()

    async def _run(
        self, worker: WorkerProcess, lane: Lane, event: Event, reply: asyncio.Future[Event]
    ) -> None:
        try:
            response = await asyncio.to_thread(worker.answer, event)
        except NotReady as refusal:
            if not reply.cancelled():
                reply.set_exception(refusal)
        else:
            self._idle.append(worker)
            if not reply.cancelled():
                reply.set_result(response)
        self._queue.finish(lane)
        self._dispatch()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
