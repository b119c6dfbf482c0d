#!/bin/sh
# Installs the judges into the virtual environment given, which must already hold torch.
# The list is complete, and --no-deps keeps out what the judges declare but never use.
# The project itself comes too, bare, so that the report can find stock Kokoro's files.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
"${1:?usage: install.sh VENV}/bin/python" -m pip install --quiet --no-deps \
    --requirement "$root/perf/requirements-judges.txt" --editable "$root"
