"""TensorRT's engines in the cache: built on first use, and kept only if they agree with torch."""

import hashlib
import re
import shutil
from pathlib import Path

from filelock import FileLock

import vartalaap_export
from vartalaap.console import console
from vartalaap.downloads import WEIGHTS_SHA256, weights_file
from vartalaap.settings import Settings
from vartalaap_engine import contract, limits
from vartalaap_export.gpu.check import make_trials
from vartalaap_export.gpu.plans import Toolkit, write_whole
from vartalaap_export.gpu.precision import Halved
from vartalaap_export.graphs import export_graph
from vartalaap_export.served import load_networks


def built_engines(settings: Settings, toolkit: Toolkit, gpu: str) -> Path:
    """The folder that holds a plan for each network. A plan suits only the GPU and TensorRT that built it."""
    target = settings.cache / "engines" / re.sub(r"[^\w.]+", "-", f"{gpu} TensorRT {toolkit.version}")
    folder = target / settings.vocoder / _sources_digest()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target / "lock"):
        for stale in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(stale)
        folder.mkdir(exist_ok=True)
        if missing := [model for model in contract.NETWORKS if not (folder / f"{model.name}.plan").exists()]:
            _build(missing, settings, toolkit, folder, target / "timings")
    return folder


def _build(
    models: list[contract.Model], settings: Settings, toolkit: Toolkit, folder: Path, timings: Path
) -> None:
    networks = load_networks(weights_file(settings), settings.vocoder)
    trials = make_trials(networks, settings)
    for model in models:
        console.print(f"Building `{model.name}` with TensorRT {toolkit.version}…")
        graph = folder / f"{model.name}.onnx"
        export_graph(model, Halved(model, networks[model.name]), graph)
        plan = toolkit.build(model, graph, timings)
        for profile, trial in enumerate(trials[model.name]):
            trial.require_agreement(toolkit.run(model, plan, profile, trial.inputs))
        write_whole(graph.with_suffix(".plan"), plan)


def _sources_digest() -> str:
    """Of Kokoro's weights, our own, and the code that makes engines of them."""
    export = Path(vartalaap_export.__file__).parent
    own = [file for file in export.rglob("*.*") if "__pycache__" not in file.parts]
    digest = hashlib.sha256(WEIGHTS_SHA256.encode())
    for file in [*sorted(own), Path(contract.__file__), Path(limits.__file__)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
