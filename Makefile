BIN := .venv/bin
INSTALL := $(BIN)/pip install --constraint constraints.txt

.PHONY: run test lint bench quality fit serving

run: serving
	@exec $(BIN)/vartalaap serve

test: serving .venv/.test .venv-judges/.ready
	@scripts/system-packages curl ffmpeg opus-tools postgresql
	@command -v node >/dev/null || scripts/system-packages nodejs
	$(BIN)/pytest

lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Speed beside kokoro-onnx. Run it on an idle machine.
bench: serving .venv/.test .venv-peers/.ready
	$(BIN)/python -m perf.speed

# The report on every voice. Options go in ARGS: `make quality ARGS=--quick`.
quality: serving .venv/.test .venv-judges/.ready
	$(BIN)/python -m perf.with_server .venv-judges/bin/python -m perf.quality $(ARGS)

# Refits all that depends on the voices: the streaming statistics, the level probe and loudness.
fit: serving
	$(BIN)/python -m vartalaap_export.fit

serving: .venv/.ready
	@scripts/system-packages libopus0 libogg0 libopusfile0
	@scripts/fetch-voices $(BIN)/python

.venv/.ready: pyproject.toml constraints.txt
	scripts/new-venv .venv --with-torch
	$(INSTALL) --editable .
	@touch $@

.venv/.test: .venv/.ready
	$(INSTALL) --quiet --editable '.[test]'
	@touch $@

.venv-judges/.ready: perf/requirements-judges.txt
	scripts/new-venv .venv-judges --with-torch
	perf/judges/install.sh .venv-judges
	@touch $@

.venv-peers/.ready: perf/requirements-peers.txt
	scripts/new-venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	@touch $@
