import json
import re
from pathlib import Path

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from perf.local_server import answers
from tests.api.reading import RATE, events, eventually, spoken
from tests.cluster.tools import running_tool
from vartalaap.errors import SetupError
from vartalaap.oversight import Oversight
from vartalaap.ports import free_port
from vartalaap.settings import Settings

ROOT = Path(__file__).parents[2]
DASHBOARD = (ROOT / "docker" / "grafana-dashboard.json").read_text()
MANUAL = (ROOT / "docs" / "monitoring.md").read_text()
# Enough that the kernel will hardly ever deal all of them to one worker.
CONNECTIONS = 24


def names_in(text):
    return set(re.findall(r"\bvartalaap_[a-z_]+", text))


def test_every_scrape_adds_up_all_the_workers(watched, caller):
    names = ["utterances_total", "first_audio_seconds_count", "characters_total", "audio_seconds_total"]
    watched.at_rest("utterances_total")
    before = [watched.metric(name) for name in names]
    seconds = sum(len(spoken(caller, "Hello.")) for _ in range(CONNECTIONS)) / 2 / RATE
    watched.at_rest("utterances_total")
    for _ in range(CONNECTIONS // len(names)):
        added = [watched.metric(name) - earlier for name, earlier in zip(names, before, strict=True)]
        assert added == pytest.approx([CONNECTIONS, CONNECTIONS, CONNECTIONS * len("Hello."), seconds])


def test_utterances_are_counted_by_interface_and_outcome(watched, caller):
    endings = [("openai", "spoken"), ("socket", "spoken"), ("rest", "refused"), ("live", "cancelled")]

    def counts():
        return [watched.metric("utterances_total", interface=way, outcome=end) for way, end in endings]

    watched.at_rest("utterances_total")
    before = counts()
    assert caller.post("/v1/audio/speech", input="Hi.", response_format="pcm").content
    assert events(caller.exchange(text="Hi."), "end")
    assert caller.post(text="").status_code == 400
    with caller.socket() as connection:
        connection.send('{"type": "flush", "request_id": "t", "text": "Hi."}')
        assert next(answers(connection))["type"] == "start"
    eventually(lambda: counts() == [count + 1 for count in before])


def test_metrics_and_the_api_are_never_on_one_port(watched, caller):
    assert caller.get("/metrics").status_code == 404
    assert requests.get(watched.monitor_url + "/v1/voices", timeout=30).status_code == 404
    listening = {
        each.laddr.ip
        for worker in watched.process.children()
        for each in worker.net_connections()
        if each.status == "LISTEN" and each.laddr.port == watched.server.settings["monitor_port"]
    }
    assert listening == {"127.0.0.1"}
    assert Oversight(Settings()).listen_for_scrapes() is None
    with pytest.raises(SetupError, match="MONITOR_PORT must differ"):
        Oversight(Settings(monitor_port=Settings().port))
    with pytest.raises(SetupError, match=r"is in use.*VARTALAAP_MONITOR_PORT"):
        Oversight(Settings(monitor_port=watched.server.settings["monitor_port"]))


def test_the_dashboard_and_the_manual_name_the_servers_metrics(watched):
    families = list(text_string_to_metric_families(watched.scrape()))
    samples = {sample.name for family in families for sample in family.samples}
    assert set() < names_in(DASHBOARD) <= samples
    assert names_in(MANUAL) <= samples | {family.name for family in families}
    assert [family.name for family in families if family.name not in MANUAL] == []


def test_prometheus_has_an_answer_to_every_query(watched, caller, tmp_path):
    queries = [target["expr"] for panel in json.loads(DASHBOARD)["panels"] for target in panel["targets"]]
    queries = [query.replace("$job", ".+").replace("$__rate_interval", "1m") for query in queries]
    target = {"targets": [watched.monitor_url.removeprefix("http://")]}
    job = {"job_name": "frontend", "scrape_interval": "1s", "static_configs": [target]}
    (tmp_path / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    address = f"127.0.0.1:{free_port()}"

    def ask(query):
        answer = requests.get(f"http://{address}/api/v1/query", params={"query": query}, timeout=30)
        assert answer.status_code != 400, answer.text
        return answer.ok and answer.json()["data"]["result"]

    def has_numbers(query):
        return (series := ask(query)) and all(each["value"][1] != "NaN" for each in series)

    with running_tool("prometheus", tmp_path, {"web.listen-address": address}) as prometheus:
        prometheus.wait_for(lambda: ask("vartalaap_engines_up == 1"))
        spoken(caller, "Hi.")
        for query in queries:
            eventually(lambda query=query: has_numbers(query))
        for alert in re.findall(r"^\| `(.*vartalaap_.*[<>=] [\d.]+)` \|", MANUAL, re.MULTILINE):
            # Without its threshold, which a healthy server does not reach.
            assert ask(alert.rsplit(maxsplit=2)[0]), alert
