PYTHON ?= python3
BOARDS ?= 20
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLER ?= $(BIN)/python -m pip install
INSTALL := $(INSTALLER) --quiet --constraint requirements.lock

# One line of Python that any version can run. It exits with a message if the version is too old.
REQUIRE_VERSION := import sys; sys.version_info >= (3, 11) or sys.exit( \
	'error: Spades Arena needs Python 3.11 or later, and this is Python %d.%d. ' % sys.version_info[:2] + \
	'Name a newer one, for example: make $(or $(MAKECMDGOALS),league) PYTHON=python3.12')

.PHONY: league serve test lint lock manual proto benchmarks leaderboards install

# Play the reference league and print its table. Twenty boards a match are enough to separate its bots.
league: install
	@$(BIN)/arena run-league --boards $(BOARDS)

# Serve this folder's league. ARGS=--trusted needs no container engine.
serve: $(VENV)/.server
	@$(BIN)/arena serve $(ARGS)

# WITH=containers,browser,toolchains,cluster,learn,peer,proxy,slow (or WITH=all) switches the opt-in tests on.
test: $(VENV)/.test $(if $(WITH),$(VENV)/.opt-in)
	$(BIN)/pytest -n auto --with "$(WITH)" $(ARGS)

lint: $(VENV)/.lint .tools/eslint/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	NODE_PATH=.tools/eslint/node_modules .tools/eslint/node_modules/.bin/eslint --config .ci/eslint.cjs arena

# Pin every package for development and CI. ARGS=--upgrade takes the newest of each.
lock: install
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock $(ARGS)

manual: install
	$(BIN)/python docs/generate_commands.py

benchmarks: $(VENV)/.peer
	$(BIN)/python benchmarks/run.py $(ONLY)

# Play the committed reference leagues again. It needs Rust, for searcher.
leaderboards: install
	leaderboards/remake $(CURDIR)/$(BIN)/arena

# The generator needs an older protobuf than the arena runs on, so it has an environment of its own.
proto: .tools/generate/.ready
	PATH="$(CURDIR)/.tools/generate/bin:$$PATH" python -m grpc_tools.protoc -Iarena/protocol=proto \
		--python_out=. --mypy_out=quiet:. proto/spades/v1/spades.proto

install: $(VENV)/.ready

# A .venv that works is kept. One with a Python that is too old, or with no pip, is made again.
$(VENV)/.ready: pyproject.toml requirements.lock
	@$(BIN)/python -c "$(REQUIRE_VERSION); import pip" 2>/dev/null || \
		{ $(PYTHON) -c "$(REQUIRE_VERSION)" && $(PYTHON) -m venv --clear $(VENV); }
	$(INSTALL) --editable .
	@$(BIN)/python -m compileall -q arena reference_bots
	@touch $@

$(VENV)/.%: $(VENV)/.ready
	$(INSTALL) --editable ".[$*]"
	@touch $@

.tools/generate/.ready: proto/generator.txt
	$(PYTHON) -m venv .tools/generate
	.tools/generate/bin/pip install --quiet --requirement $<
	@touch $@

.tools/eslint/.ready:
	npm install --silent --prefix .tools/eslint eslint@10.17.0 @eslint/js@10.0.1 globals@17.15.1
	@touch $@
