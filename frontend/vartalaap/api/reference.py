"""`GET /docs`: the OpenAPI document in Swagger UI, with every file served from here."""

from importlib.metadata import distribution
from pathlib import Path

from litestar import Response, get
from litestar.params import FromPath

from vartalaap.api.http import page_file

PAGE = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Vartalaap API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<main id="api"></main>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
"""
START = b'SwaggerUIBundle({url: "/openapi.json", dom_id: "#api", validatorUrl: null});'

_SWAGGER_UI = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
FILES = {
    "": (PAGE, "text/html"),
    "start.js": (START, "text/javascript"),
    "swagger-ui-bundle.js": ((_SWAGGER_UI / "swagger-ui-bundle.js").read_bytes(), "text/javascript"),
    "swagger-ui.css": ((_SWAGGER_UI / "swagger-ui.css").read_bytes(), "text/css"),
}
# The page can be given a key, so it talks to nobody else.
POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src blob:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'"
)


@get(["/docs", "/docs/{name:str}"])
async def reference(name: FromPath[str] = "") -> Response[bytes]:
    return page_file(FILES, name, POLICY)
