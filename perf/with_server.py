"""`python -m perf.with_server COMMAND…`: runs a command with the `--url` and `--key` of a fresh server."""

import subprocess
import sys

from perf.local_server import fresh_server

if __name__ == "__main__":
    with fresh_server() as server:
        api = server.new_client()
        sys.exit(subprocess.call([*sys.argv[1:], "--url", api.url, "--key", api.key]))
