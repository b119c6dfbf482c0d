import asyncio

import pytest
from pipecat.frames.frames import (
    InterruptionFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    TextFrame,
    TTSAudioRawFrame,
    TTSSpeakFrame,
    TTSStartedFrame,
    TTSStoppedFrame,
    TTSTextFrame,
    TTSUpdateSettingsFrame,
)
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMAssistantAggregator
from pipecat.services.tts_service import TextAggregationMode

from pipecat_bot import Loudspeaker, running
from snippets import built_by
from tests.doc_examples import each_example_in
from turns import LONG, READING, TOKENS, WORDS, is_speech, letters, seconds, until
from vartalaap_client.pipecat import VartalaapTTSService

Settings = VartalaapTTSService.Settings


def service(relay, **arguments):
    return VartalaapTTSService(url=relay.url, settings=Settings(voice="ananya"), **arguments)


@pytest.mark.parametrize("mode", TextAggregationMode)
async def test_a_turn_fed_token_by_token_is_one_utterance_with_timed_words(relay, mode):
    async with running(service(relay, text_aggregation_mode=mode)) as bot:
        await bot.reply(*TOKENS)
    assert letters(relay.spoken) == letters(READING)
    assert bot.audio == relay.audio and is_speech(bot.audio)
    assert len(bot.of(TTSStartedFrame)) == len(bot.of(TTSStoppedFrame)) == len(relay.of_type("end")) == 1
    assert bot.words == WORDS and not bot.errors
    starts = [word["start"] for event in relay.of_type("words") for word in event["words"]]
    times = [frame.pts / 1e9 for frame in bot.of(TTSTextFrame)]
    assert [time - times[0] + starts[0] for time in times] == pytest.approx(starts, abs=0.001)


async def test_the_conversation_keeps_the_text_as_the_model_wrote_it(relay):
    context = LLMContext()
    text = 'Due **5 March 2027**. <break time="100ms"/> Bye 👋'
    async with running(service(relay), LLMAssistantAggregator(context)) as bot:
        await bot.send(LLMFullResponseStartFrame(), *map(LLMTextFrame, text), LLMFullResponseEndFrame())
    assert context.messages == [{"role": "assistant", "content": text}]


async def test_a_bots_own_transform_sees_whole_sentences(relay):
    async def reword(text, _):
        return text.replace("Okay", "Yes")

    async with running(service(relay, text_transforms=[("*", reword)])) as bot:
        await bot.reply("Ok", "ay.")
    assert relay.spoken == "Yes."


async def test_after_an_interruption_the_conversation_keeps_only_what_was_heard(relay):
    context = LLMContext()
    heard = []
    loudspeaker = Loudspeaker()
    loudspeaker.add_event_handler("on_after_push_frame", lambda _, frame: heard.append(frame))
    async with running(service(relay), loudspeaker, LLMAssistantAggregator(context)) as bot:
        await bot.send(LLMFullResponseStartFrame(), LLMTextFrame(LONG))
        await until(lambda: any(isinstance(frame, TTSTextFrame) and frame.text == "The" for frame in heard))
        await bot.send(InterruptionFrame())
        await until(lambda: relay.of_type("cancelled"))
        await bot.send(LLMFullResponseStartFrame(), LLMTextFrame("Yes?"), LLMFullResponseEndFrame())
    cut_short, answer = (message["content"] for message in context.messages)
    assert cut_short.startswith("Hello there.") and LONG.startswith(cut_short) and len(cut_short) < 60
    assert answer == "Yes?" and len(relay.sockets) == 1 and not bot.errors


async def test_a_busy_server_only_delays_a_turn(relay):
    relay.refusals = 1
    async with running(service(relay)) as bot:
        await bot.reply("Yes", ", sir.")
    assert [event["status"] for event in relay.of_type("error")] == [503]
    assert bot.words == ["Yes,", "sir."] and is_speech(bot.audio) and not bot.errors


async def test_a_connection_lost_between_turns_is_made_again(relay):
    async with running(service(relay)) as bot:
        await bot.reply("Yes.")
        relay.cut()
        await bot.reply("No.")
    assert relay.spoken == "Yes. No." and len(relay.sockets) == 2 and not bot.errors


async def test_a_turn_that_loses_its_connection_is_reported_and_not_resumed_inside_an_amount(relay):
    async with running(service(relay)) as bot:
        await bot.send(LLMFullResponseStartFrame(), LLMTextFrame("Hello. Pay ₹1,2"))
        await until(lambda: bot.audio)
        relay.cut()
        await until(lambda: bot.errors)
        await bot.send(LLMTextFrame("5,000."), LLMFullResponseEndFrame())
        await bot.reply("Sorry.")
    assert relay.spoken == "Hello. Sorry." and "connection was lost" in bot.errors[0]


async def test_a_turn_outlasts_a_pause_of_the_model_and_a_remark_waits_behind_it(relay):
    async with running(service(relay)) as bot:
        await bot.send(LLMFullResponseStartFrame(), LLMTextFrame("4"), TTSSpeakFrame("Wait."))
        await asyncio.sleep(3.3)
        await bot.send(LLMTextFrame("0."), LLMFullResponseEndFrame())
    assert letters(relay.spoken) == "fortywait" and bot.audio == relay.audio and not bot.errors


async def test_text_that_no_turn_closes_is_spoken(relay):
    async with running(service(relay)) as bot:
        await bot.send(TextFrame("Yes"))
        await until(lambda: bot.of(TTSStoppedFrame))
        await bot.send(LLMFullResponseStartFrame(), LLMTextFrame("No"))
    assert letters(relay.spoken) == "yesno"


async def test_turns_that_cannot_be_spoken_do_not_retire_the_service(relay):
    async with running(service(relay)) as bot:
        for text in ["👍", "👍", "👍", "வணக்கம்", "வணக்கம்", "வணக்கம்", "Yes."]:
            await bot.reply(text)
    assert relay.spoken == "Yes." and len(bot.errors) == 3


async def test_a_wrong_voice_retires_the_service_until_it_is_changed(relay):
    async with running(tts := service(relay)) as bot:
        await bot.send(TTSUpdateSettingsFrame(delta=Settings(voice="nobody")))
        await bot.reply("Yes.")
        assert "unknown voice nobody" in bot.errors[0] and not tts.is_usable
        await bot.send(TTSUpdateSettingsFrame(delta=Settings(voice="kiara", speed=1.5)))
        await bot.reply("Yes.")
    assert [(event["voice"], event["speed"]) for event in relay.of_type("start")] == [("kiara", 1.5)]


@pytest.mark.parametrize(("asked", "given"), [(8000, 8000), (32000, 24000)])
async def test_audio_is_labelled_with_its_true_rate(relay, asked, given):
    async with running(service(relay), rate=asked) as bot:
        await bot.reply("Yes.")
    assert {frame.sample_rate for frame in bot.of(TTSAudioRawFrame)} == {given}
    assert seconds(bot.audio, given) == pytest.approx(relay.of_type("end")[0]["audio_s"], abs=0.02)


@each_example_in("pipecat.md")
async def test_example_speaks(api, example):
    async with running(built_by(example, api)) as bot:
        await bot.reply("Hello", " there.")
    assert is_speech(bot.audio) and 0.5 < seconds(bot.audio) < 2.5 and not bot.errors
