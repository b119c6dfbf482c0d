"""`python -m vartalaap_export.gpu`: builds TensorRT's engines for this GPU, and prints their folder."""

import importlib
import sys

from vartalaap.errors import SetupError
from vartalaap.settings import Settings
from vartalaap_export.gpu.device import gpu_name
from vartalaap_export.gpu.engines import built_engines
from vartalaap_export.gpu.plans import Toolkit


def main() -> None:
    gpu = gpu_name()
    try:
        trt = importlib.import_module("tensorrt")
    except ImportError as error:
        raise SetupError(f"TensorRT cannot be loaded ({error}). Install it: pip install '.[gpu]'") from None
    print(built_engines(Settings.from_environment(), Toolkit(trt), gpu))


try:
    main()
except SetupError as error:
    sys.exit(f"Error: {error}")
