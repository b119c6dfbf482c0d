"""Several streams through the real engine."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from tritonclient.grpc import InferenceServerClient, InferInput

from tests.api.reading import eventually, samples_of, spoken
from tests.conftest import MAX_STREAMS
from vartalaap_engine.contract import CONDITION_WIDTH, FEATURE_WIDTH

LONG = "The van goes past the market and over the bridge. " * 70


def test_each_of_eight_at_once_gets_the_speech_it_gets_alone(api):
    lines = [("saanvi", "नीली गाड़ी बाहर खड़ी है।"), ("kiara", "Zorvane shipped the kettle.")]

    def say(line):
        return samples_of(spoken(api, line[1], voice=line[0], temperature=1))

    alone = list(map(say, lines))
    with ThreadPoolExecutor(8) as callers:
        for together, expected in zip(callers.map(say, lines * 4), alone * 4, strict=True):
            np.testing.assert_allclose(together, expected, atol=0.02)


def test_separate_calls_merge_into_batches_and_each_gets_its_own_answer(server, settings):
    """Straight to Triton, since whether the scheduler dares to batch depends on the machine's speed."""
    log = (settings.cache / f"triton-{server.settings['port']}.log").read_text()
    random = np.random.default_rng(0)
    calls = [
        {
            "features": random.standard_normal((1, 88, FEATURE_WIDTH), np.float32),
            "condition": random.standard_normal((1, CONDITION_WIDTH), np.float32) / 100,
        }
        for _ in range(8)
    ]
    with InferenceServerClient(re.search(r"Service at (unix:.*:0)", log)[1]) as triton:

        def vocode(call):
            inputs = [
                InferInput(name, row.shape, "FP32").set_data_from_numpy(row) for name, row in call.items()
            ]
            return triton.infer("vocoder", inputs).as_numpy("audio")

        alone = list(map(vocode, calls))
        assert not np.allclose(alone[0], alone[1], atol=1e-6, rtol=1e-3)
        before = server.merged_vocoder_calls()

        def enough_have_merged():
            """Calls merge only if they find the model busy, which no one round can make sure of."""
            with ThreadPoolExecutor(8) as callers:
                np.testing.assert_allclose(list(callers.map(vocode, calls)), alone, atol=1e-6, rtol=1e-3)
            return server.merged_vocoder_calls() >= before + len(calls)

        eventually(enough_have_merged)


def test_hanging_up_stops_the_work_and_frees_the_slot(server, api):
    for _ in range(MAX_STREAMS + 2):
        with api.post(text=LONG, voice="kiara") as response:
            assert response.status_code == 200
    spoken(api, "Are you there?")
    time.sleep(0.5)  # Triton counts a call after it has answered it
    windows = server.vocoder_metric("count")
    time.sleep(1.5)
    assert server.vocoder_metric("count") == windows
