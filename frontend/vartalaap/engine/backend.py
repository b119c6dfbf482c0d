"""Chooses how the networks will run, and builds what that takes."""

import os

from vartalaap.engine.graphs import built_graphs
from vartalaap.settings import Settings
from vartalaap_engine.backends import Backend, Onnx


def prepared_backend(settings: Settings) -> Backend:
    return Onnx(built_graphs(settings), settings.threads or len(os.sched_getaffinity(0)))
