"""Batching a stream without waiting for lines that have not been typed yet."""

import queue
import threading
from collections.abc import Iterable, Iterator


def ready_batches(lines: Iterable[str], size: int) -> Iterator[list[str]]:
    """Lists of up to `size` lines: what has arrived by the time each list is asked for.

    An error in reading is raised after the lines before it have been given.
    """
    arrived: queue.Queue[str | Exception | None] = queue.Queue(size)

    def read() -> None:
        try:
            for line in lines:
                arrived.put(line)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    batch: list[str] = []
    while isinstance(item := arrived.get(), str):
        batch.append(item)
        if len(batch) == size or arrived.empty():
            yield batch
            batch = []
    if batch:
        yield batch
    if item is not None:
        raise item
