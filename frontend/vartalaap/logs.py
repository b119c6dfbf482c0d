"""The log: a JSON object on each line of standard error. It holds no keys and nothing that was to be said."""

import json
import logging
import os
import queue
import re
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

STANDARD_ERROR = 2
MOST_WAITING = 10_000
LAST_LINES_SECONDS = 1


class JsonLines(logging.Formatter):
    """Whatever is logged with `extra={"fields": …}` joins the line."""

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage().strip()
        if record.name == "asyncio":
            # It goes on to quote a callback's arguments, or a task's result.
            message = re.split(r"[(\n]", message)[0]
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": message,
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Not its message, which could quote the caller's text.
            line["exception"] = type(error).__name__
            line["traceback"] = "".join(traceback.format_tb(error.__traceback__))
        return json.dumps(line)


def start_logging(level: str) -> None:
    """Libraries give warnings at most: below that, they log URLs and headers."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.ERROR if level == "error" else logging.WARNING)
    logging.getLogger("vartalaap").setLevel(level.upper())
    logging.captureWarnings(True)


@contextmanager
def never_waiting(on_drop: Callable[[], None] = lambda: None, file: int = STANDARD_ERROR) -> Iterator[None]:
    """Within this, a thread writes the log, and lines are dropped if it cannot keep up."""
    root, handler = logging.getLogger(), _Dropping(on_drop, file)
    before, root.handlers = root.handlers, [handler]
    try:
        yield
    finally:
        root.handlers = before
        handler.finish()


class _Dropping(logging.Handler):
    """The standard QueueHandler logs exceptions' messages, and its listener cannot leave a blocked log."""

    def __init__(self, on_drop: Callable[[], None], file: int) -> None:
        super().__init__()
        self.setFormatter(JsonLines())
        self._on_drop = on_drop
        self._file = file
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() < MOST_WAITING:
            self._lines.put(f"{self.format(record)}\n".encode())
        else:
            self._on_drop()

    def finish(self) -> None:
        self._lines.put(b"")
        self._writer.join(LAST_LINES_SECONDS)

    def _write(self) -> None:
        # One write a line keeps the workers' lines apart. `sys.stderr` would hold a lock while blocked.
        while line := self._lines.get():
            try:
                os.write(self._file, line)
            except OSError:
                self._on_drop()
