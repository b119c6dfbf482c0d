"""`GET /`: a page on which to try the service."""

from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
FILES = {
    path.name: (path.read_bytes(), media_type)
    for suffix, media_type in MEDIA_TYPES.items()
    for path in (Path(__file__).parents[1] / "playground").glob(f"*{suffix}")
}
HEADERS = {
    # The page holds a key, so it may run only our scripts, talk only to us, and sit in nobody's frame.
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    # After an upgrade, a new page must not meet old scripts.
    "cache-control": "no-cache",
}


@get(["/", "/playground/{name:str}"])
async def playground(name: FromPath[str] = "index.html") -> Response[bytes]:
    if name not in FILES:
        raise NotFoundException
    content, media_type = FILES[name]
    return Response(content, media_type=media_type, headers=HEADERS)
