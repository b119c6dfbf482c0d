VENV := .venv
# Empty, the project is installed from a wheel, as users have it.
EDITABLE := --editable
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --constraint constraints.txt

.PHONY: run test lint bench quality gate fit distil phrasing serving

run: serving
	@exec $(BIN)/vartalaap serve

test: serving $(VENV)/.test .venv-judges/.ready .venv-clients/.ready .venv-cluster/.ready
	@scripts/system-packages curl ffmpeg opus-tools postgresql docker-compose shellcheck
	@command -v npm >/dev/null || scripts/system-packages nodejs npm
	@command -v chromium >/dev/null || scripts/system-packages chromium
	@# Two files at a time fill two cores, and torch's own threads would only spin on them.
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(VENV)/.test .venv-clients/.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	cd clients && ../.venv-clients/bin/mypy

# Speed beside kokoro-onnx and Piper. Run it on an idle machine.
bench: serving $(VENV)/.test .venv-peers/.ready
	$(BIN)/python -m perf.speed $(ARGS)

# The report on every voice. Options go in ARGS: `make quality ARGS=--quick`.
quality: serving $(VENV)/.test .venv-judges/.ready
	$(BIN)/python -m perf.with_server .venv-judges/bin/python -m perf.quality $(ARGS)

# The served speech against the full model's.
gate: serving $(VENV)/.test .venv-judges/.ready
	$(BIN)/python -m perf.gate $(ARGS)

# Trains the vocoder. It needs a C++ compiler, and goes on from where it was stopped.
distil: serving
	$(BIN)/python -m vartalaap_export.distil $(ARGS)

# Trains the network that stands in for ALBERT.
phrasing: serving
	$(BIN)/python -m vartalaap_export.distil.phrasing $(ARGS)

# Refits all that depends on the voices: the level probe, thinning and loudness.
fit: serving
	$(BIN)/python -m vartalaap_export.fit

serving: $(VENV)/.ready
	@scripts/system-packages libopus0 libogg0 libopusfile0

$(VENV)/.ready: pyproject.toml constraints.txt
	scripts/new-venv $(VENV) --with-torch
	$(INSTALL) $(EDITABLE) .
	@touch $@

$(VENV)/.test: $(VENV)/.ready
	$(INSTALL) --quiet $(EDITABLE) '.[test]'
	@touch $@

.venv-judges/.ready: perf/requirements-judges.txt
	scripts/new-venv .venv-judges --with-torch
	perf/judges/install.sh .venv-judges
	@touch $@

.venv-clients/.ready: clients/requirements-test.txt clients/pyproject.toml
	scripts/new-venv .venv-clients
	.venv-clients/bin/pip install --quiet --requirement $< --editable './clients[pipecat,livekit]'
	@touch $@

.venv-cluster/.ready: tests/cluster/environment.yaml
	@# Without micromamba the chart's tests are skipped, and say so.
	-micromamba create --yes --quiet --no-deps --prefix "$(CURDIR)/.venv-cluster" --file $< && touch $@

.venv-peers/.ready: perf/requirements-peers.txt
	scripts/new-venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	@touch $@
