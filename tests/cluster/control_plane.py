"""Kubernetes' own API server and controllers, on loopback, with no nodes."""

import json
import secrets
import subprocess
from contextlib import ExitStack, contextmanager

import requests

from tests.cluster.tools import ROOT, running_tool, tool
from vartalaap.ports import free_port

CHART = ROOT / "docker" / "chart"
NAMESPACE = "speech"
HOST = "localhost"
GROUPS = {
    "deployments": "apis/apps/v1",
    "horizontalpodautoscalers": "apis/autoscaling/v2",
    "networkpolicies": "apis/networking.k8s.io/v1",
}


class ControlPlane:
    def __init__(self, folder):
        self.folder, self.port, self.token = folder, free_port(), secrets.token_hex(16)
        self.url = f"https://127.0.0.1:{self.port}"
        # One for the API server, its tokens and the ingress.
        self.certificate, self.key = folder / "tls.crt", folder / "tls.key"
        openssl = (
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout tls.key -out tls.crt -subj /CN=test -addext"
        )
        names = f"subjectAltName=IP:127.0.0.1,DNS:{HOST}"
        subprocess.run([*openssl.split(), names], cwd=folder, check=True, capture_output=True)
        self.kubeconfig = folder / "kubeconfig"
        cluster = {"server": self.url, "certificate-authority": str(self.certificate)}
        context = {"cluster": "test", "user": "test", "namespace": NAMESPACE}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self.token}}],
            "contexts": [{"name": "test", "context": context}],
            "current-context": "test",
        }
        self.kubeconfig.write_text(json.dumps(config))

    def request(self, method, path, body=None):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"authorization": f"Bearer {self.token}", "content-type": kind}
        return requests.request(
            method, f"{self.url}/{path}", json=body, headers=headers, verify=self.certificate, timeout=60
        )

    def call(self, method, resource, body=None):
        group = GROUPS.get(resource.split("/")[0], "api/v1")
        response = self.request(method, f"{group}/namespaces/{NAMESPACE}/{resource}", body)
        assert response.ok, response.text
        return response.json()

    def pods(self, **labels):
        selector = ",".join(f"{name}={value}" for name, value in labels.items())
        return self.call("GET", f"pods?labelSelector={selector}")["items"]

    def pods_of(self, release, part):
        return self.pods(**{"app.kubernetes.io/instance": release, "app.kubernetes.io/component": part})

    @property
    def environment(self):
        return {"HOME": str(self.folder), "KUBECONFIG": str(self.kubeconfig)}

    def helm(self, *arguments):
        return subprocess.run(helm_command(*arguments), env=self.environment, capture_output=True, text=True)


def helm_command(*arguments):
    return [tool("helm"), *arguments, CHART, "--set=image.registry=registry.example.com/speech"]


@contextmanager
def control_plane(folder):
    plane, store, peer = ControlPlane(folder), *(f"http://127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "tokens.csv").write_text(f"{plane.token},test,test,system:masters\n")
    etcd = {
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"default={peer}",
    }
    api_server = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": plane.port,
        "tls-cert-file": plane.certificate,
        "tls-private-key-file": plane.key,
        "token-auth-file": "tokens.csv",
        "authorization-mode": "RBAC",
        "service-account-issuer": plane.url,
        "service-account-key-file": plane.key,
        "service-account-signing-key-file": plane.key,
        "service-cluster-ip-range": "192.0.2.0/24",
    }
    controllers = {
        "kubeconfig": plane.kubeconfig,
        "controllers": "deployment,replicaset,job,serviceaccount",
        "leader-elect": "false",
        "secure-port": 0,
    }
    # It admits no pod that falls short of Kubernetes' strictest standard.
    namespace = {"name": NAMESPACE, "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
    with ExitStack() as stack:
        stack.enter_context(running_tool("etcd", folder, etcd))
        server = stack.enter_context(running_tool("kube-apiserver", folder, api_server))
        server.wait_for(lambda: plane.request("GET", "readyz").ok)
        plane.request("POST", "api/v1/namespaces", {"metadata": namespace}).raise_for_status()
        plane.controllers = stack.enter_context(running_tool("kube-controller-manager", folder, controllers))
        plane.controllers.wait_for(lambda: plane.call("GET", "serviceaccounts")["items"])
        yield plane
