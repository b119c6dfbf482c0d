import os
import sys
from typing import NamedTuple

import pytest

from tests.gpu.images import started
from vartalaap.downloads import weights_file
from vartalaap.ports import free_port
from vartalaap_engine.contract import NETWORKS
from vartalaap_export.gpu.check import make_trials
from vartalaap_export.gpu.precision import Halved
from vartalaap_export.served import load_networks


class Networks(NamedTuple):
    fp32: dict
    half: dict
    trials: dict


@pytest.fixture(scope="package")
def networks(settings):
    fp32 = load_networks(weights_file(settings))
    half = {model.name: Halved(model, fp32[model.name]) for model in NETWORKS}
    return Networks(fp32, half, make_trials(fp32, settings))


@pytest.fixture(scope="package")
def engine(tmp_path_factory):
    """The address of real Triton, started as the engine image starts it, but with torch on the CPU."""
    port, log = free_port(), tmp_path_factory.mktemp("engine") / "log"
    environment = os.environ | {"VARTALAAP_BACKEND": "torch", "VARTALAAP_DEVICE": "cpu"}
    with started("engine", sys.prefix, port, environment, log):
        yield f"127.0.0.1:{port}"
