"""Names the GPU, or says why there is none: `python -m vartalaap_export.gpu.device`."""

import sys

import torch

from vartalaap.errors import SetupError


def gpu_name() -> str:
    if torch.version.cuda is None:
        version = torch.__version__.partition("+")[0]
        raise SetupError(
            f"There is no GPU to use: torch {torch.__version__} was built for the CPU alone. With an "
            f"NVIDIA GPU, run `pip uninstall torch && pip install torch=={version}` in this environment. "
            "Otherwise use --device cpu."
        )
    if not torch.cuda.is_available():
        raise SetupError(
            f"There is no GPU to use: torch finds none with a driver for CUDA {torch.version.cuda}. "
            "Check `nvidia-smi`, and give a container `--gpus all`. Otherwise use --device cpu."
        )
    return torch.cuda.get_device_name()


if __name__ == "__main__":
    try:
        print(gpu_name())
    except SetupError as error:
        sys.exit(str(error))
