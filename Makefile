PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist worksteal
BENCHMARKS := bench cluster compare crowd drill idle invoices mail opening pressure prices raffle report scale search

# A shop is many processes, and each would otherwise compile Django anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-compatibility test-image test-wheel lint schema messages check-messages $(BENCHMARKS)

run: $(INSTALLED)
	@exec $(BIN)/python manage.py up --demo

test: $(INSTALLED)
	$(PYTEST) -m "not slow" $(ARGS)

# Drills, fuzzers, and the tests that need a program which .ci/run installs.
test-slow: $(INSTALLED)
	$(PYTEST) -m slow $(ARGS)

# Needs PostgreSQL 15, redis-server and pgbouncer from the system's packages.
test-compatibility: $(INSTALLED)
	$(BIN)/python -m tests.compatibility $(ARGS)

# Needs root, buildah and debootstrap.
test-image: $(INSTALLED)
	$(BIN)/python -m tests.image

# pip fetches the build backend, so this needs a package index.
test-wheel: $(INSTALLED)
	$(BIN)/python -m tests.wheel

# Checks read the settings, which would otherwise make a data folder to keep a key in.
lint schema: export SECRET_KEY = only-for-checks

lint: $(INSTALLED) check-messages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/python manage.py spectacular --validate --fail-on-warn | diff -u docs/openapi.yaml -

schema: $(INSTALLED)
	$(BIN)/python manage.py spectacular --validate --fail-on-warn --file docs/openapi.yaml

messages: $(INSTALLED)
	$(BIN)/python -m translations $(ARGS)

check-messages: $(INSTALLED)
	$(BIN)/python -m translations --check

$(BENCHMARKS): $(INSTALLED)
	$(BIN)/python -m benchmarks.$@ $(ARGS)

$(INSTALLED): requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --requirement requirements.txt
	touch $@
