"""Empties an engine before it is stopped. Triton's own shutdown would fail the streams in flight."""

import asyncio
from contextlib import aclosing, suppress

from tritonclient.grpc.aio import InferResult
from tritonclient.utils import InferenceServerException

from vartalaap.engine.call import NO_TEXT, Connection, report_in
from vartalaap.engine.replica import BEAT_SECONDS
from vartalaap_engine.contract import DRAIN_PARAMETER

# An utterance may take no longer than this.
DRAIN_SECONDS = 120


def drain(address: str) -> None:
    """From now on the engine takes no new work. Returns when it has none, or does not answer."""
    with suppress(TimeoutError, InferenceServerException):
        asyncio.run(_drain(address))


async def _drain(address: str) -> None:
    async with aclosing(Connection(address)) as connection, asyncio.timeout(DRAIN_SECONDS):
        models = await connection.tts_models()
        await asyncio.gather(*(_streams_left(connection, model) for model in models))
        while True:
            # Frontends have learnt of it by now, so nothing more is on its way.
            await asyncio.sleep(2 * BEAT_SECONDS)
            if not any([await _streams_left(connection, model) for model in models]):
                return


async def _streams_left(connection: Connection, model: str) -> int:
    with connection.call() as call:
        call.ask(model, NO_TEXT, {DRAIN_PARAMETER: True})
        response = await call.responses.get()
        call.is_answered = True
    return report_in(response).streams if isinstance(response, InferResult) else 0
