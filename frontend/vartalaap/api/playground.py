"""`GET /`: a page on which to try the service."""

from pathlib import Path

from litestar import Response, get
from litestar.params import FromPath

from vartalaap.api.http import page_file

MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
FILES = {
    path.name: (path.read_bytes(), media_type)
    for suffix, media_type in MEDIA_TYPES.items()
    for path in (Path(__file__).parents[1] / "playground").glob(f"*{suffix}")
}
# The page holds a key, so it may run only our scripts, talk only to us, and sit in nobody's frame.
POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


@get(["/", "/playground/{name:str}"])
async def playground(name: FromPath[str] = "index.html") -> Response[bytes]:
    return page_file(FILES, name, POLICY)
