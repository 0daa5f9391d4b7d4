# `make demo` grades the example class. `make test` runs everything that CI runs.

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements-dev.txt

.PHONY: demo quick test docs lint types system-packages bench clean

demo: .venv/installed
	$(BIN)/mutagrade grade backgammon submissions/backgammon --out build/demo --unconfined

quick: .venv/development
	$(BIN)/pytest --quick --quiet --numprocesses auto --dist worksteal

test:
	$(MAKE) --jobs 2 --output-sync system-packages lint types
	$(BIN)/pytest --numprocesses auto --dist worksteal

docs: .venv/installed
	$(BIN)/python scripts/reference.py

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types: .venv/development
	sh scripts/check-types $(BIN)/mypy

system-packages:
	sh scripts/system-packages

bench: system-packages .venv/development
	$(BIN)/python -m benchmarks.run

clean:
	rm -rf .venv build dist

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/development: .venv/installed
	$(PIP) --requirement requirements-dev.txt
	touch $@
