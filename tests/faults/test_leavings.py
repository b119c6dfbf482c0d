"""Triton's logs stay few and small."""

import os
from contextlib import closing

from vartalaap.engine.leavings import MOST_LOG_BYTES, OLD_LOGS_KEPT, TAIL_BYTES, Log


def test_only_the_logs_in_use_and_the_latest_others_are_kept(tmp_path):
    with closing(Log(tmp_path, 0)) as running:
        os.utime(running.path, (0, 0))
        for port in range(1, 20):
            with closing(Log(tmp_path, port)) as log:
                os.utime(log.path, (port, port))
    kept = [0, *range(19 - OLD_LOGS_KEPT, 20)]
    assert {file.name for file in tmp_path.iterdir()} == {f"triton-{port}.log" for port in kept}


def test_a_long_log_keeps_its_end_and_goes_on_from_there(tmp_path):
    with closing(Log(tmp_path, 0)) as log:
        log.file.write(b"." * MOST_LOG_BYTES + b"before ")
        log.trim()
        log.file.write(b"after")
    assert log.path.read_text() == "." * (TAIL_BYTES - len("before ")) + "before after"
