import asyncio

import pytest
from livekit.agents import APIConnectOptions, APIStatusError
from livekit.agents.types import USERDATA_TIMED_TRANSCRIPT
from livekit.plugins import openai

from livekit_agent import running
from snippets import built_by
from tests.doc_examples import each_example_in
from turns import LONG, READING, TOKENS, WORDS, is_speech, letters, seconds, until
from vartalaap_client.livekit import TTS


@pytest.fixture
async def tts(relay):
    async with TTS(url=relay.url, voice="ananya") as tts:
        yield tts


async def stream(tts, *tokens, **arguments):
    async with tts.stream(**arguments) as speech:
        for token in tokens:
            speech.push_text(token)
            await asyncio.sleep(0)
        speech.end_input()
        return [event async for event in speech]


def audio_of(events):
    return b"".join(bytes(event.frame.data) for event in events)


def words_of(events):
    return [word for event in events for word in event.frame.userdata[USERDATA_TIMED_TRANSCRIPT]]


async def test_a_turn_fed_token_by_token_is_one_segment_with_timed_words(tts, relay):
    metrics = []
    tts.on("metrics_collected", metrics.append)
    events = await stream(tts, *TOKENS)
    assert letters(relay.spoken) == letters(READING)
    assert audio_of(events).startswith(relay.audio) and is_speech(relay.audio)
    assert [event.is_final for event in events].index(True) == len(events) - 1
    assert "".join(words_of(events)).split() == WORDS
    times = [(word["start"], word["end"]) for event in relay.of_type("words") for word in event["words"]]
    assert [(word.start_time, word.end_time) for word in words_of(events)] == times
    assert [metric.characters_count for metric in metrics] == [len("".join(TOKENS))]


async def test_after_an_interruption_the_conversation_keeps_only_what_was_heard(tts, relay):
    async def endless():
        yield LONG
        await asyncio.Event().wait()

    async with running(tts) as (session, loudspeaker):
        session.say(endless())
        await until(lambda: seconds(loudspeaker.audio) > 2)
        await asyncio.sleep(1)
        await session.interrupt()
        await session.say("Yes?")
    cut_short, answer = (message.text_content for message in session.history.messages())
    assert cut_short.startswith("Hello") and LONG.startswith(cut_short) and "Goodbye" not in cut_short
    assert answer.strip() == "Yes?" and relay.of_type("cancelled")[0]["stopped"] and len(relay.sockets) == 1


async def test_a_busy_server_is_a_fault_from_which_livekit_recovers(tts, relay):
    errors = []
    tts.on("error", errors.append)
    relay.refusals = 1
    assert words_of(await stream(tts, "Yes", ", sir.")) == ["Yes, ", "sir. "]
    assert [(error.error.status_code, error.recoverable) for error in errors] == [(503, True)]


async def test_a_lost_connection_is_made_again(tts, relay):
    relay.cut_at_next_message = True
    assert is_speech(audio_of(await stream(tts, "Yes."))) and len(relay.sockets) == 2


async def test_a_refusal_names_its_cause_and_is_not_retried(tts, relay):
    tts.update_options(voice="nobody")
    with pytest.raises(APIStatusError, match="unknown voice nobody"):
        await stream(tts, "Yes.")
    assert len(relay.of_type("error")) == 1


@pytest.mark.parametrize("tokens", [[], [" "], ["👍"]])
async def test_nothing_to_say_is_no_fault(tts, tokens):
    assert not any(audio_of(await stream(tts, *tokens, conn_options=APIConnectOptions(max_retry=0))))


async def test_a_whole_text_at_a_telephone_rate(relay):
    async with TTS(url=relay.url, sample_rate=8000) as tts, tts.synthesize("हाँ।") as speech:
        frame = await speech.collect()
    assert frame.sample_rate == 8000
    assert frame.duration == pytest.approx(relay.of_type("end")[0]["audio_s"], abs=0.04)


async def test_the_stock_openai_plugin_works_with_its_default_voice_and_format(api):
    async with openai.TTS(base_url=f"{api.url}/v1", api_key=api.key) as tts, tts.synthesize("Yes.") as speech:
        assert is_speech(bytes((await speech.collect()).data))


@each_example_in("livekit.md")
async def test_example_speaks(api, example):
    async with running(built_by(example, api)) as (session, loudspeaker):
        await session.say("Hello there.")
    assert is_speech(loudspeaker.audio) and 0.5 < seconds(loudspeaker.audio) < 2.5
