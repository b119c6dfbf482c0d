"""TensorRT's engines in the cache: built on first use, and kept only if they agree with torch."""

import re
import shutil
from pathlib import Path

from filelock import FileLock

from vartalaap.console import console
from vartalaap.downloads import WEIGHTS_SHA256, weights_file
from vartalaap.engine.graphs import sources_digest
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
    folder = target / sources_digest(_recipe())
    target.mkdir(parents=True, exist_ok=True)
    with FileLock(target / "lock"):
        for stale in set(target.glob("*/")) - {folder}:
            shutil.rmtree(stale)
        folder.mkdir(exist_ok=True)
        if missing := [model for model in contract.NETWORKS if not (folder / f"{model.name}.plan").exists()]:
            _build(missing, settings, toolkit, folder, target / "timings")
    return folder


def _build(
    models: list[contract.Model], settings: Settings, toolkit: Toolkit, folder: Path, timings: Path
) -> None:
    networks = load_networks(weights_file(settings))
    trials = make_trials(networks, settings)
    for model in models:
        console.print(f"Building `{model.name}` with TensorRT {toolkit.version}…")
        graph = folder / f"{model.name}.onnx"
        export_graph(model, Halved(model, networks[model.name]), graph)
        plan = toolkit.build(model, graph, timings)
        for profile, trial in enumerate(trials[model.name]):
            trial.require_agreement(toolkit.run(model, plan, profile, trial.inputs))
        write_whole(graph.with_suffix(".plan"), plan)


def _recipe() -> bytes:
    """What decides an engine besides the definition: Kokoro's weights, the profiles and the code here."""
    sources = [Path(limits.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    return WEIGHTS_SHA256.encode() + b"".join(map(Path.read_bytes, sources))
