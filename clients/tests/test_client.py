import asyncio
import socket
import subprocess
import sys
import wave
from contextlib import aclosing
from itertools import pairwise

import pytest

from tests.doc_examples import each_example_in
from turns import LONG, READING, TOKENS, WORDS, is_speech, letters, seconds, until
from vartalaap_client import Client, LiveText, SpeechError, Word


@pytest.fixture
async def client(relay):
    async with Client(relay.url) as client:
        yield client


async def hear(client, text="Yes.", **options):
    items = [item async for item in client.speak(text, voice="ananya", timestamps=True, **options)]
    words = [item for item in items if isinstance(item, Word)]
    return b"".join(item for item in items if isinstance(item, bytes)), words


async def test_a_turn_is_spoken_while_it_is_written(client, relay):
    text = LiveText()
    hearing = asyncio.create_task(hear(client, text))
    for token in TOKENS[:-3]:
        text.append(token)
    await until(lambda: relay.audio)
    for token in TOKENS[-3:]:
        text.append(token)
    text.end()
    audio, words = await hearing
    assert letters(relay.spoken) == letters(READING)
    assert audio == relay.audio and is_speech(audio)
    assert [word.text for word in words] == WORDS
    assert all(one.start < one.end <= other.start for one, other in pairwise(words))
    assert words[-1].end <= seconds(audio)


async def test_a_flush_speaks_half_a_sentence_and_a_slow_writer_is_no_timeout(client, relay):
    await client.connect()
    text = LiveText()
    text.append("Well")
    hearing = asyncio.create_task(hear(client, text, patience=0.05))
    await asyncio.sleep(0.2)
    text.flush()
    await until(lambda: relay.of_type("chunk_end"))
    assert not hearing.done()
    hearing.cancel()


async def test_an_interruption_keeps_the_socket_and_none_of_its_audio_reaches_the_next_turn(client, relay):
    async with aclosing(client.speak(LONG, voice="ananya")) as speech:
        first = await anext(speech)
        await until(lambda: len(relay.audio) > len(first))
    audio, _ = await hear(client)
    assert relay.of_type("cancelled")[0]["stopped"] and len(relay.sockets) == 1
    assert seconds(audio) == pytest.approx(relay.of_type("end")[0]["audio_s"], abs=0.001)


async def test_an_open_turn_holds_up_no_other(client, relay):
    waiting = asyncio.create_task(hear(client, text := LiveText()))
    text.append("Hm")
    await until(lambda: relay.sent)
    assert is_speech((await hear(client))[0])
    waiting.cancel()


async def test_a_busy_server_is_tried_again_with_the_whole_text(client, relay):
    relay.refusals = 1
    assert [word.text for word in (await hear(client, "Yes, sir."))[1]] == ["Yes,", "sir."]
    assert [event["status"] for event in relay.of_type("error")] == [503]


async def test_retries_run_out(client, relay):
    relay.refusals = 1
    with pytest.raises(SpeechError, match="busy: this socket has 256 requests waiting") as caught:
        await hear(client, retries=0)
    assert (caught.value.status, caught.value.retry_after) == (503, 1)


async def test_a_connection_lost_before_speech_is_made_again(client, relay):
    relay.cut_at_next_message = True
    assert is_speech((await hear(client))[0]) and len(relay.sockets) == 2


async def test_a_connection_lost_during_speech_is_an_error_and_nothing_is_said_twice(client, relay):
    with pytest.raises(SpeechError, match="connection was lost"):
        async for _ in client.speak(LONG):
            relay.cut()
    assert len(relay.of_type("start")) == 1
    assert is_speech((await hear(client, retries=0))[0])


async def test_a_silent_server_is_an_error(client, relay):
    await client.connect()
    relay.mute = True
    with pytest.raises(SpeechError, match="sent nothing"):
        await hear(client, patience=0.2, retries=0)


async def test_a_refusal_names_its_cause_and_is_not_retried(client, relay):
    with pytest.raises(SpeechError, match="speed must be") as caught:
        await hear(client, speed=9)
    assert caught.value.status == 400 and len(relay.of_type("error")) == 1


async def test_closing_the_client_lets_an_utterance_finish_and_leaves_no_socket(client, relay):
    hearing = asyncio.create_task(hear(client))
    await until(lambda: relay.sent)
    await client.aclose()
    assert is_speech((await hearing)[0])
    await asyncio.wait_for(relay.sockets[0].wait_closed(), 10)


async def test_a_debug_log_has_neither_the_key_nor_the_text(api, caplog):
    caplog.set_level("DEBUG")
    async with Client(api.url) as client:
        await hear(client, "Zebra.")
    assert api.key not in caplog.text and "Zebra" not in caplog.text


async def test_a_wrong_key(api):
    async with Client(api.url, "vt_live_wrong") as client:
        with pytest.raises(SpeechError, match=r"^invalid api key$"):
            await hear(client)


async def test_no_server():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        async with Client(f"http://127.0.0.1:{unheard.getsockname()[1]}") as client:
            with pytest.raises(SpeechError, match="cannot connect"):
                await hear(client, retries=1)


@pytest.mark.parametrize(
    ("url", "key", "cause"),
    [
        ("localhost:8000", "vt_live_x", "url must start"),
        (None, " ", "no API key"),
        (None, "vt_…", "API key has"),
    ],
)
def test_a_mistake_in_setting_up_is_named_at_once(url, key, cause):
    with pytest.raises(ValueError, match=cause):
        Client(url, key)


def test_the_client_imports_no_library_but_websockets():
    script = """
import sys
before = set(sys.modules)
import vartalaap_client
print(*sorted({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [
        b"vartalaap_client",
        b"websockets",
    ]


@each_example_in("python-client.md")
def test_example_saves_speech(api, tmp_path, example):
    example.run(api, tmp_path)
    (file,) = tmp_path.iterdir()
    with wave.open(str(file)) as saved:
        assert is_speech(saved.readframes(saved.getnframes()))
