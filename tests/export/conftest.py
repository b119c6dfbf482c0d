from copy import deepcopy

import pytest

from vartalaap_export.thinning import load_bottlenecks, thin


@pytest.fixture(scope="session")
def thin_kokoro(kokoro):
    model = deepcopy(kokoro)
    thin(model.frames, load_bottlenecks())
    return model
