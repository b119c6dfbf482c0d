"""Installs the chart for CPUs, and runs its pods behind a real ingress controller and a real Prometheus."""

import json
import re
import ssl
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
import yaml
from websockets.sync.client import connect

from perf.local_server import answers
from tests.cluster.control_plane import CHART, HOST, NAMESPACE, helm_command
from tests.cluster.kubelet import Pod
from tests.cluster.tools import running, running_tool
from tests.postgres import new_database
from vartalaap.ports import free_port
from vartalaap.settings import PREFIX, Settings

VALUES = [
    f"--values={CHART / 'values-cpu.yaml'}",
    f"--set=ingress.host={HOST},engine.settings.MAX_STREAMS=4",
]
SENTENCE = "Your parcel has left our warehouse and will reach you on Tuesday. "
SECONDS_AT_LEAST = 4


def first_pod(plane, release, part, folder):
    return Pod(plane, plane.controllers.wait_for(lambda: plane.pods_of(release, part))[0], folder)


def add_secret(plane, name, **data):
    plane.call("POST", "secrets", {"metadata": {"name": name}, "stringData": data})


def install(plane, postgres_url, folder):
    password = urlsplit(postgres_url).password
    url = new_database(postgres_url).replace(f":{password}@", "@")
    add_secret(plane, "vartalaap-database", url=url, password=password)
    add_secret(
        plane, "vartalaap-tls", **{file.name: file.read_text() for file in (plane.certificate, plane.key)}
    )
    with running(helm_command("install", "cpu", *VALUES), folder / "helm.log", plane.environment) as helm:
        migration = first_pod(plane, "cpu", "migration", folder)
        assert not plane.pods_of("cpu", "frontend"), "Helm must wait for the migration"
        assert "up to date" in migration.run_to_its_end()
        assert helm.process.wait() == 0, helm.log.read_text()


def engine_addresses(plane, engine):
    service = plane.call("GET", "services/cpu-engine")["spec"]
    assert service["clusterIP"] == "None"
    assert service["selector"].items() <= engine.manifest["metadata"]["labels"].items()
    # A headless name gives the pods' own addresses, so their own port is the one to use.
    (port,) = engine.container["ports"]
    return {f"cpu-engine.{NAMESPACE}.svc:{port['containerPort']}": f"127.0.0.1:{engine.ports[port['name']]}"}


def traefik(plane, frontend, port, folder):
    """There is no pod network, so the Service becomes a name for this machine."""
    service = plane.call("GET", "services/cpu-frontend")["spec"]
    assert service["selector"].items() <= frontend.manifest["metadata"]["labels"].items()
    ports = [{"name": each["name"], "port": frontend.ports[each["targetPort"]]} for each in service["ports"]]
    alias = {"type": "ExternalName", "externalName": "localhost", "ports": ports}
    plane.call("PATCH", "services/cpu-frontend", {"spec": alias})
    provider = "providers.kubernetesIngress"
    flags = {
        "global.checkNewVersion": "false",
        "entryPoints.web.address": f"127.0.0.1:{port}",
        f"{provider}.endpoint": plane.url,
        f"{provider}.token": plane.token,
        f"{provider}.certAuthFilePath": plane.certificate,
        f"{provider}.allowExternalNameServices": "true",
    }
    return running_tool("traefik", folder, flags)


def prometheus(frontend, port, folder):
    metrics_port = int(frontend.manifest["metadata"]["annotations"]["prometheus.io/port"])
    target = {
        "targets": [urlsplit(frontend.url(metrics_port)).netloc],
        "labels": {"namespace": NAMESPACE, "pod": frontend.name},
    }
    job = {"job_name": "pods", "scrape_interval": "1s", "static_configs": [target]}
    (folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    return running_tool("prometheus", folder, {"web.listen-address": f"127.0.0.1:{port}"})


@pytest.fixture(scope="module")
def release(plane, postgres_url, tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    install(plane, postgres_url, folder)
    it = SimpleNamespace(ingress_port=free_port(), prometheus_port=free_port())
    it.pods = {part: first_pod(plane, "cpu", part, folder) for part in ("engine", "frontend")}
    engine, frontend = it.pods.values()
    it.url = f"https://{HOST}:{it.ingress_port}"
    with ExitStack() as stack:
        it.programs = {
            "engine": stack.enter_context(engine.run()),
            "frontend": stack.enter_context(frontend.run(engine_addresses(plane, engine))),
        }
        it.prometheus = stack.enter_context(prometheus(frontend, it.prometheus_port, folder))
        ingress = stack.enter_context(traefik(plane, frontend, it.ingress_port, folder))
        create = [Path(sys.executable).with_name("vartalaap"), "keys", "create"]
        key = subprocess.check_output(create, env=frontend.environment(), text=True).strip()
        it.headers = {"x-api-key": key}
        for part, pod in it.pods.items():
            it.programs[part].wait_for(
                lambda pod=pod: pod.passes("startupProbe") and pod.passes("readinessProbe")
            )
        ingress.wait_for(lambda: requests.get(f"{it.url}/health", verify=plane.certificate, timeout=30).ok)
        yield it


@pytest.fixture
def speak(plane, release):
    def speak(text):
        options = {"headers": release.headers, "verify": plane.certificate, "stream": True, "timeout": 60}
        return requests.post(f"{release.url}/v1/tts", json={"text": text}, **options)

    return speak


def test_every_setting_is_one_that_the_product_reads(release):
    given = {name for pod in release.pods.values() for name in pod.variables() if name.startswith(PREFIX)}
    assert given <= {PREFIX + name.upper() for name in Settings.__struct_fields__}
    assert "nvidia.com/gpu" not in release.pods["engine"].container["resources"]["limits"]


def test_the_ingress_passes_audio_on_while_it_is_being_made(release, speak):
    def seconds_made():
        page = requests.get(release.pods["frontend"].url("metrics") + "/metrics", timeout=30).text
        return float(re.search(r"^vartalaap_audio_seconds_total (.*)", page, re.MULTILINE)[1])

    before, sentences = seconds_made(), 60
    with speak(SENTENCE * sentences) as response:
        audio = response.iter_content(4800)
        assert response.ok and next(audio)
        assert seconds_made() - before < sentences * SECONDS_AT_LEAST


def test_the_ingress_carries_a_socket(plane, release):
    url = release.url.replace("http", "ws", 1) + "/v1/tts/stream"
    trust = ssl.create_default_context(cafile=plane.certificate)
    with connect(url, ssl=trust, additional_headers=release.headers) as connection:
        connection.send(json.dumps({"text": "Hello."}))
        *before, last = answers(connection)
    assert last["type"] == "end"
    assert any(isinstance(item, bytes) for item in before)


def test_the_ingress_shows_no_metrics_and_nothing_without_tls(plane, release):
    assert requests.get(f"{release.url}/metrics", verify=plane.certificate, timeout=30).status_code == 404
    assert requests.get(f"http://{HOST}:{release.ingress_port}/health", timeout=30).status_code == 404


def test_the_autoscalers_query_sees_the_load(plane, release, speak):
    rendered = plane.helm("template", "cpu", *VALUES, "--set=engine.autoscaling.enabled=true").stdout
    (scaler,) = (each for each in yaml.safe_load_all(rendered) if each["kind"] == "ScaledObject")
    assert plane.call("GET", f"deployments/{scaler['spec']['scaleTargetRef']['name']}")
    query = {"query": scaler["spec"]["triggers"][0]["metadata"]["query"]}

    def loads():
        assert speak("Hello.").content
        answer = requests.get(f"http://127.0.0.1:{release.prometheus_port}/api/v1/query", query, timeout=30)
        found = answer.json()["data"]["result"] if answer.ok else []
        return [load for each in found if (load := float(each["value"][1]))]

    # KEDA takes one number and no more.
    (load,) = release.prometheus.wait_for(loads)
    assert 0 < load < float("inf")


def test_pods_that_are_stopped_finish_their_speech_within_their_grace(release, speak):
    with speak(SENTENCE * 3) as response:
        for program in release.programs.values():
            program.process.terminate()
        assert len(response.content) > 3 * SECONDS_AT_LEAST * 48_000
    for part, pod in release.pods.items():
        grace = pod.manifest["spec"]["terminationGracePeriodSeconds"]
        assert release.programs[part].process.wait(grace) == 0
        assert not pod.passes("readinessProbe")
        assert "vt_live_" not in release.programs[part].log.read_text()
