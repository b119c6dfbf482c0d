"""Stands in for a node: runs a pod's command and probes as they are given, but here and on free ports."""

import base64
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

import grpc
import requests

from tests.cluster.tools import running
from vartalaap.ports import free_port
from vartalaap.settings import Settings

# grpc.health.v1.HealthCheckResponse(status=SERVING)
SERVING = b"\x08\x01"


class Pod:
    def __init__(self, plane, manifest, folder):
        self.plane, self.manifest, self.name = plane, manifest, manifest["metadata"]["name"]
        (self.container,) = manifest["spec"]["containers"]
        self.folder = folder / self.name
        self.folder.mkdir()
        # By number and by name.
        self.ports = {}
        for port in self.container.get("ports", []):
            self.ports[port["containerPort"]] = self.ports[port["name"]] = free_port()

    def variables(self):
        found = {each["name"]: each.get("value") or self._secret(each) for each in self.container["env"]}
        return {name: value for name, value in found.items() if value is not None}

    def environment(self, addresses=None):
        """`addresses` stands in for the cluster's DNS."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("VARTALAAP_")}
        image = {
            "VARTALAAP_HOME": str(self.folder),
            "VARTALAAP_CACHE": str(Settings.from_environment().cache),
        }
        own = {
            name: (addresses or {}).get(value) or self._here(value)
            for name, value in self.variables().items()
        }
        return inherited | image | own | {"HOME": str(self.folder)}

    def run(self, addresses=None):
        program, *arguments = map(self._here, self.container["args"])
        command = [Path(sys.executable).with_name(program), *arguments]
        return running(command, self.folder / "log", self.environment(addresses))

    def passes(self, probe):
        with suppress(OSError, grpc.RpcError):
            match self.container[probe]:
                case {"httpGet": {"port": port, "path": path}}:
                    return requests.get(self.url(port) + path, timeout=30).ok
                case {"tcpSocket": {"port": port}}:
                    with socket.create_connection(("127.0.0.1", self.ports[port])):
                        return True
                case {"grpc": {"port": port}}:
                    address = f"127.0.0.1:{self.ports[port]}"
                    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
                        return channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=30) == SERVING
        return False

    def url(self, port):
        return f"http://127.0.0.1:{self.ports[port]}"

    def run_to_its_end(self):
        with self.run() as program:
            phase = "Failed" if program.process.wait() else "Succeeded"
        self.plane.call("PATCH", f"pods/{self.name}/status", {"status": {"phase": phase}})
        return program.log.read_text()

    def _here(self, word):
        if word == "0.0.0.0":
            return "127.0.0.1"
        return str(self.ports.get(int(word), word)) if word.isdigit() else word

    def _secret(self, variable):
        source = variable["valueFrom"]["secretKeyRef"]
        data = self.plane.call("GET", f"secrets/{source['name']}")["data"]
        if source["key"] in data or not source.get("optional"):
            return base64.b64decode(data[source["key"]]).decode()
        return None
