"""Schemathesis on our OpenAPI document. The engine is scripted, as real utterances would take minutes."""

import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from vartalaap.accounts import dictionaries
from vartalaap.api.app import create_app

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_input_yields_a_500_or_an_undocumented_answer(scripted, tmp_path, monkeypatch):
    monkeypatch.setattr(dictionaries, "SPREAD_S", 0)
    command = [Path(sys.executable).with_name("schemathesis"), "run", scripted.url + "/openapi.json"]
    options = [
        "--checks",
        CHECKS,
        "--max-examples",
        "75",
        "--seed",
        "1",
        "--phases",
        "examples,coverage,fuzzing",
    ]
    result = subprocess.run(
        [*command, *options, "--header", f"x-api-key: {scripted.key}"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    assert scripted.get("/v1/usage").json()["entries"], "no generated request was ever spoken"


def test_the_document_covers_every_route_of_the_api(scripted):
    routes = create_app(SimpleNamespace()).routes
    served = {
        (route.path, method.lower())
        for route in routes
        if route.scope_type == "http" and route.path.startswith(("/v1", "/health"))
        for method in route.methods - {"OPTIONS"}
    }
    paths = scripted.get("/openapi.json").json()["paths"]
    assert {(path, method) for path in paths for method in paths[path]} == served


def test_the_page_needs_only_files_that_we_serve(scripted):
    page = scripted.get("/docs")
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    links = re.findall(r'(?:src|href)="(?!data:)(.*?)"', page.text)
    assert len(links) == 3 and all(link.startswith("/docs/") and scripted.get(link).ok for link in links)
    assert scripted.get("/docs/swagger-editor.js").status_code == 404
