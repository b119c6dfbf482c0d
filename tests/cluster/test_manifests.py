"""What the chart gives Kubernetes, and what it refuses."""

import json
import subprocess

import pytest
import yaml

EVERY_OPTION = [
    "--set=ingress.host=speech.example.com,ingress.className=traefik,cacheClaim=cache,image.tag=20270104",
    "--set=frontend.autoscaling.enabled=true,image.pullSecrets[0].name=registry,voices=# none",
    "--set=env[0].name=HF_ENDPOINT,env[0].value=https://hub.example.com",
    "--set-json=frontend.settings.MAX_STREAMS=1000000",
]
CUSTOM_RESOURCES = "--set=engine.autoscaling.enabled=true,monitoring.podMonitor.enabled=true"
# Made from the projects' own definitions of their resources.
SCHEMAS = {"ScaledObject": "keda", "PodMonitor": "prometheus-operator"}
SCHEMA_PACKAGES = ["@kubernetes-models/keda@2.0.0", "@kubernetes-models/prometheus-operator@6.0.0"]


@pytest.fixture(scope="module")
def gpu_release(plane):
    installed = plane.helm("install", "gpu", "--no-hooks", *EVERY_OPTION)
    assert (installed.returncode, installed.stderr) == (0, "")
    return {
        part: plane.controllers.wait_for(lambda part=part: plane.pods_of("gpu", part))[0]
        for part in ("frontend", "engine")
    }


def test_helm_has_nothing_to_say(plane):
    result = plane.helm("lint", "--strict", "--kube-version=1.30.0", *EVERY_OPTION, CUSTOM_RESOURCES)
    assert result.returncode == 0, result.stdout


def test_an_engine_asks_for_a_gpu_and_a_frontend_for_none(gpu_release):
    engine, frontend = (gpu_release[part]["spec"]["containers"][0] for part in ("engine", "frontend"))
    assert engine["resources"]["requests"]["nvidia.com/gpu"] == "1"
    assert "nvidia.com/gpu" not in frontend["resources"]["requests"]


def test_large_numbers_stay_whole(gpu_release):
    (frontend,) = gpu_release["frontend"]["spec"]["containers"]
    assert frontend["image"] == "registry.example.com/speech/vartalaap-frontend:20270104"
    assert {"name": "VARTALAAP_MAX_STREAMS", "value": "1000000"} in frontend["env"]


def test_only_the_frontends_of_its_release_may_reach_an_engine(plane, gpu_release):
    def selected(selector):
        return {pod["metadata"]["generateName"] for pod in plane.pods(**selector["matchLabels"])}

    assert plane.helm("install", "neighbour", "--no-hooks").returncode == 0
    plane.controllers.wait_for(lambda: plane.pods_of("neighbour", "frontend"))
    policy = plane.call("GET", "networkpolicies/gpu-engine")["spec"]
    assert selected(policy["podSelector"]) == {gpu_release["engine"]["metadata"]["generateName"]}
    ((source,),) = (rule["from"] for rule in policy["ingress"])
    assert list(source) == ["podSelector"]
    assert selected(source["podSelector"]) == {gpu_release["frontend"]["metadata"]["generateName"]}


def test_the_frontends_autoscaler_owns_their_count(plane, gpu_release):
    target = plane.call("GET", "horizontalpodautoscalers/gpu-frontend")["spec"]["scaleTargetRef"]["name"]
    plane.call("PATCH", f"deployments/{target}/scale", {"spec": {"replicas": 5}})
    assert plane.helm("upgrade", "gpu", "--no-hooks", *EVERY_OPTION).returncode == 0
    assert plane.call("GET", f"deployments/{target}")["spec"]["replicas"] == 5


def test_the_resources_of_keda_and_prometheus_fit_their_schemas(plane, settings):
    # Kept between runs.
    folder = settings.cache / "tests" / "schemas"
    npm = ["npm", "install", "--silent", "--no-audit", "--prefer-offline", "--prefix", folder]
    subprocess.run([*npm, *SCHEMA_PACKAGES], check=True)
    manifests = {
        each["kind"]: each
        for each in yaml.safe_load_all(plane.helm("template", "x", CUSTOM_RESOURCES).stdout)
    }
    script = "".join(
        f'import {{{kind}}} from "@kubernetes-models/{package}/{manifests[kind]["apiVersion"]}/{kind}";'
        f"new {kind}({json.dumps(manifests[kind])}).validate();"
        for kind, package in SCHEMAS.items()
    )
    subprocess.run(["node", "--input-type=module", "-e", script], cwd=folder, check=True)


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ("engine.replica=3", "replica"),
        ("engine.replicas=0", "engine/replicas"),
        ("drainSeconds=1m", "drainSeconds"),
        ("engine.settings.threads=4", "threads"),
        ("engine.settings.VARTALAAP_THREADS=4", "without VARTALAAP_"),
        ("frontend.settings.DATABASE_URL=sqlite:////tmp/own", "sets DATABASE_URL itself"),
        ("frontend.settings.DRAIN_SECONDS=60", "sets DRAIN_SECONDS itself"),
        ("ingress.host=speech.example.com,ingress.tlsSecret=", "without TLS"),
    ],
)
def test_a_mistake_in_the_values_is_named(plane, mistake, named):
    result = plane.helm("template", "x", f"--set={mistake}")
    assert result.returncode != 0
    assert named in result.stderr
