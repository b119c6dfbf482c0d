"""`vartalaap say`, as a shell runs it."""

import functools
import http.server
import os
import pty
import stat
import subprocess
import threading
import wave

import pytest

from perf.local_server import COMMAND, LocalServer
from tests.api.reading import RATE, decoded, spoken
from tests.doc_examples import each_example_in

HOLD_ON = ["--voice", "kiara", "--seed", "1"]


def say(server, *arguments, stdin=b"", stdout=subprocess.PIPE, **variables):
    environment = server.environment() | {"VARTALAAP_API_KEY": "", "VARTALAAP_URL": ""} | variables
    command = [COMMAND, "say", *arguments]
    return subprocess.run(command, env=environment, input=stdin, stdout=stdout, stderr=subprocess.PIPE)


@pytest.fixture(scope="module")
def hold_on(api):
    return spoken(api, "Hold on.")


@each_example_in("say.md")
def test_the_examples_save_speech(api, tmp_path, example):
    example.run(api, tmp_path)
    files = sorted(tmp_path.iterdir())
    assert [file.name for file in files] == ["hold.flac", "otp.wav", "parcel.mp3"]
    assert all(decoded(file.read_bytes()).std() > 0.05 for file in files)


def test_without_a_key_it_uses_the_running_server_and_makes_one_key(server, hold_on, tmp_path):
    assert say(server, "Hold", "on.", *HOLD_ON, "-o", tmp_path / "out.wav").stderr == b""
    with wave.open(str(tmp_path / "out.wav")) as file:
        assert (file.getnframes(), file.readframes(10 * RATE)) == (len(hold_on) // 2, hold_on)
    piped = say(server, *HOLD_ON, "--format", "pcm_24000", stdin="Hold on.\r\n".encode("utf-8-sig"))
    assert piped.stdout == hold_on
    assert server.command("keys", "list").stdout.split().count("say") == 1
    assert stat.S_IMODE((server.home / "say.key").stat().st_mode) == 0o600


def test_at_a_terminal_it_plays(server, hold_on, tmp_path):
    (tmp_path / "ffplay").write_text(f"#!/bin/sh\ncat > {tmp_path}/heard")
    (tmp_path / "ffplay").chmod(0o700)
    with os.fdopen(pty.openpty()[1]) as terminal:
        say(server, "Hold on.", *HOLD_ON, stdout=terminal, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert (tmp_path / "heard").read_bytes()[44:] == hold_on


def test_with_another_program_on_the_port_it_starts_a_server_and_leaves_nothing(tmp_path):
    asked = []

    class Stranger(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append((self.path, self.headers["x-api-key"]))

    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Stranger, directory=tmp_path)) as other:
        threading.Thread(target=other.serve_forever).start()
        absent = LocalServer(tmp_path / "home", {"port": other.server_port})
        done = say(absent, "Hold on.", "-o", tmp_path / "out.ogg")
        other.shutdown()
    assert (done.returncode, done.stdout, asked) == (0, b"", [("/v1/voices", None)]), done.stderr
    assert decoded((tmp_path / "out.ogg").read_bytes()).std() > 0.05
    assert not absent.home.exists()


def test_a_failure_is_one_line_and_spares_the_file(server, api, tmp_path):
    absent, file = LocalServer(tmp_path / "home"), tmp_path / "out.wav"
    file.write_text("earlier")
    attempt = functools.partial(say, server, "-o", file)
    for done, message in [
        (attempt("?!", "--url", api.url + "/", VARTALAAP_API_KEY=api.key), "nothing to say"),
        (attempt("Hi", VARTALAAP_API_KEY="vt_live_wrong"), "invalid api key"),
        (attempt("Hi", "--url", absent.url, VARTALAAP_API_KEY=api.key), f"no speech came from {absent.url}"),
        (attempt(stdin=b"caf\xe9"), "standard input is not UTF-8"),
        (attempt(stdin=b"a " * 10**5), "text longer than 4000 characters"),
        (say(server, "Hi", "-o", tmp_path / "out.m4a"), "cannot write .m4a files"),
        (say(server, "Hi", "-o", tmp_path / "no" / "out.wav"), "there is no folder"),
        (say(absent, "Hi", "-o", file, "--voice", "nobody"), "unknown voice nobody; voices: aarav"),
    ]:
        (line,) = done.stderr.decode().splitlines()
        assert done.returncode == 1 and message in line
    assert file.read_text() == "earlier"
