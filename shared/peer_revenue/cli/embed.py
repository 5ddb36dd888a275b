"""`peer-revenue embed`, and the same work in the background of `serve`."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, partial

import click

from peer_revenue.cli.server.workers import end_with_the_server
from peer_revenue.cli.stand_ins import file_lock, run_indexer
from peer_revenue.cli.stores import require_files, show_progress, with_store
from peer_revenue.errors import NotReady
from peer_revenue.search.embedding import embed_some, progress
from peer_revenue.search.sentence_model import SentenceModel, load_model
from peer_revenue.store.base import Store

log = logging.getLogger(__name__)

IDLE_SECONDS, SECONDS_AFTER_A_FAILURE = 3, 600


@click.command()
@with_store()
def embed(store: Store) -> None:
    """Give every paper its vector, newest first. If it is stopped, it goes on from there."""
    require_files()
    model, embedded = load_model(fetch=True, threads=0), 0
    run_indexer(store)
    while (papers := _step(store, lambda: model)) is not None:
        embedded += papers
        show_progress("{:,} of {:,} papers have a vector".format(*progress(store)))
    click.echo("Embedded {:,} papers. {:,} of {:,} have a vector.".format(embedded, *progress(store)))


def _step(store: Store, load: Callable[[], SentenceModel]) -> int | None:
    # Two embedders at once agree, but would do everything twice.
    with file_lock(store, "embedder") or nullcontext():
        return embed_some(store, require_files(), load)


@contextmanager
def embedding(prepare: Callable[[], Store], *, fetch: bool) -> Iterator[None]:
    """In a process of its own, which has only the time that nothing else wants."""
    process = multiprocessing.get_context("spawn").Process(target=_keep_embedding, args=(prepare, fetch))
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


def _keep_embedding(prepare: Callable[[], Store], fetch: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_server, daemon=True).start()
    logging.basicConfig(format="%(message)s")
    # Not before this, which takes a lock that others wait for.
    store, load, said = prepare(), cache(partial(load_model, fetch=fetch)), False
    if hasattr(os, "nice"):
        os.nice(19)
    while True:
        try:
            time.sleep(IDLE_SECONDS if _step(store, load) is None else 0)
            continue
        except NotReady as error:
            if not said:
                log.warning("The closest papers are found by their words alone. %s", error)
            said = True
        except Exception:
            log.exception("Embedding failed, and will run again.")
        time.sleep(SECONDS_AFTER_A_FAILURE)
