"""The pages that the server serves, in headless Chromium."""

import json
import re
import subprocess
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.api.reading import RATE, decoded
from tests.doc_examples import Example

LONG = "Hello there. " + "The van goes past the market and over the bridge. " * 50
# Notes what is scheduled to play, and each word as it lights up.
WATCH = """
window.played = [];
window.lit = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (at) {
  played.push({ at, seconds: this.buffer.duration, peak: Math.max(...this.buffer.getChannelData(0)) });
  start.call(this, at);
};
new MutationObserver(() => {
  const word = document.querySelector("#words .now");
  if (word && word !== lit.at(-1)) lit.push(word);
}).observe(document, { subtree: true, attributeFilter: ["class"] });
"""
TALLEST_BAR = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return 1 - 2 * Math.floor(data.findIndex(Boolean) / 4 / canvas.width) / canvas.height;
}"""


class Traffic:
    def __init__(self, page):
        self.sockets, self.sent, self.events = [], [], []
        page.on("websocket", self._watch)

    def _watch(self, socket):
        self.sockets.append(socket)
        socket.on("framesent", lambda data: self.sent.append(json.loads(data)))
        socket.on(
            "framereceived", lambda data: isinstance(data, str) and self.events.append(json.loads(data))
        )

    def last(self, kind):
        return next(event for event in reversed(self.events) if event["type"] == kind)


@pytest.fixture
def traffic(page):
    page.add_init_script(WATCH)
    traffic = Traffic(page)
    page.goto("/")
    expect(page.locator("#curl")).not_to_be_empty()
    return traffic


def fill(page, key, text, voice="ananya"):
    page.get_by_label("API key").fill(key)
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_label("Voice").select_option(voice)


def speak(page):
    page.get_by_role("button", name="Speak").click()


def until_played(page):
    expect(page.locator("#made-in")).to_contain_text(" s")
    expect(page.locator("#words span:not(.said), #words .now")).to_have_count(0)


def test_it_speaks_with_the_chosen_options_and_shows_the_speech(page, traffic, api):
    fill(page, api.key, "आपका OTP 4829 है।", "sahil")
    page.get_by_label("Style").select_option("excited")
    page.get_by_label("Digits").select_option("mixed")
    page.get_by_label("Speed").fill("0.9")
    assert page.locator("#waveform").evaluate(TALLEST_BAR) < 0.1
    speak(page)
    until_played(page)
    assert (
        traffic.sent[0].items()
        >= {"voice": "sahil", "style": "excited", "digits": "mixed", "speed": 0.9}.items()
    )
    expect(page.locator("#reading")).to_have_text(traffic.last("start")["normalized"])
    expect(page.locator("#words span")).to_have_text(["आपका", "OTP", "4829", "है।"])
    # A busy machine may skip a short word between two paints.
    lit = page.evaluate("lit.map((word) => word.textContent)")
    assert "4829" in lit and lit == [word for word in ["आपका", "OTP", "4829", "है।"] if word in lit]
    played = page.evaluate("played")
    assert sum(frame["seconds"] for frame in played) == pytest.approx(
        traffic.last("end")["audio_s"], abs=0.01
    )
    assert all(one["at"] + one["seconds"] <= other["at"] + 1e-6 for one, other in pairwise(played))
    assert 0.1 < max(frame["peak"] for frame in played) <= 1
    assert page.locator("#waveform").evaluate(TALLEST_BAR) > 0.2
    assert (
        int(page.locator("#first-audio").inner_text().removesuffix(" ms"))
        >= traffic.last("end")["ttfa_ms"] - 1
    )


def test_it_works_by_keyboard_alone_and_stops_without_losing_the_socket(page, traffic, api):
    keys = page.keyboard
    for _ in range(2):
        keys.press("Tab")
    keys.insert_text(api.key)
    keys.press("Tab")
    keys.press("Control+A")
    keys.insert_text(LONG)
    keys.press("Control+Enter")
    expect(page.locator("#words .said").first).to_have_text("Hello")
    keys.press("Escape")
    expect(page.locator("#words .now")).to_have_count(0)
    keys.press("Control+A")
    keys.insert_text("Yes.")
    reached = []
    while "speak" not in reached and len(reached) < 20:
        keys.press("Tab")
        reached.append(page.evaluate("document.activeElement.id"))
    assert reached[-5:] == ["voice", "style", "digits", "speed", "speak"]
    keys.press("Enter")
    until_played(page)
    expect(page.locator("#words span")).to_have_text(["Yes."])
    assert traffic.last("cancelled")["stopped"] and len(traffic.sockets) == 1


def test_awkward_text_stays_text_on_the_page_and_in_the_shell(page, traffic, api, tmp_path):
    text = "It's <img src=x>\n$(touch a) `touch b` '\"\\ !!"
    fill(page, api.key, text)
    page.get_by_label("Speed").fill("2")
    speak(page)
    until_played(page)
    expect(page.locator("main img")).to_have_count(0)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    body = subprocess.check_output(
        ["sh", "-c", 'curl() { shift 10; printf %s "$1"; }; ' + command], cwd=tmp_path
    )
    assert json.loads(body) == {"text": text, "voice": "ananya", "speed": 2, "stream": False}
    Example("sh", command).run(api, tmp_path)
    (file,) = tmp_path.iterdir()
    assert len(decoded(file.read_bytes())) > RATE / 2


def test_a_missing_or_wrong_key_is_explained_and_opens_no_socket(page, traffic):
    speak(page)
    expect(page.get_by_role("alert")).to_have_text("Paste an API key first.")
    expect(page.get_by_label("API key")).to_be_focused()
    for key in ("vt_live_wrong", "vt_live_…"):
        page.reload()
        expect(page.locator("#curl")).not_to_be_empty()
        fill(page, key, "Yes.")
        speak(page)
        expect(page.get_by_role("alert")).to_have_text("invalid api key")
    assert not traffic.sockets


def test_the_key_survives_a_reload_but_is_shown_nowhere_and_no_other_tab_has_it(page, traffic, api):
    fill(page, f" {api.key} ", "Yes.")
    page.reload()
    expect(page.locator("#reading")).not_to_be_empty()
    assert api.key not in page.content() + page.url + json.dumps(page.context.storage_state())


def test_a_refusal_on_the_socket_is_shown(page, traffic, server):
    fill(page, server.new_client("--credits", "0").key, "Yes.")
    speak(page)
    expect(page.get_by_role("alert")).to_contain_text("out of credits")


def test_a_lost_connection_is_shown_and_made_again(page, api):
    routes = []

    def cut_the_first(route):
        routes.append(route)
        if len(routes) == 1:
            route.on_message(lambda _: route.close())
        else:
            route.connect_to_server()

    page.route_web_socket(re.compile("/v1/tts/stream"), cut_the_first)
    page.goto("/")
    expect(page.locator("#curl")).not_to_be_empty()
    fill(page, api.key, "Yes.")
    speak(page)
    expect(page.get_by_role("alert")).to_have_text("The connection was lost.")
    speak(page)
    until_played(page)
    expect(page.get_by_role("alert", include_hidden=True)).to_be_empty()


def test_it_fits_a_narrow_phone(page, traffic, api):
    page.set_viewport_size({"width": 320, "height": 640})
    fill(page, api.key, "Write to customer.support.team@deliveries.example.com")
    expect(page.locator("#reading")).not_to_be_empty()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for control in page.locator("button, select, input, textarea").all():
        assert min(control.bounding_box()[side] for side in ("width", "height")) >= 24


def test_only_the_pages_own_files_are_served(api):
    assert "default-src 'self'" in api.get("/").headers["content-security-policy"]
    assert api.get("/playground/settings.py").status_code == 404


def test_the_api_page_is_linked_and_needs_no_other_host(page, traffic):
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("/v1/normalize").first).to_be_attached()
    page.wait_for_load_state("networkidle")
