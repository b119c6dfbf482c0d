#!/bin/sh
# Installs the judges into the virtual environment given, which must already hold torch.
# The list is complete, and --no-deps keeps out what the judges declare but never use.
set -eu
"${1:?usage: install.sh VENV}/bin/python" -m pip install --quiet --no-deps \
    --requirement "$(dirname "$0")/../requirements-judges.txt"
