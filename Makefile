PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: prove test test-slow oracle lint

prove: $(VENV)/.installed
	$(BIN)/ptoverify prove all

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto -q -m 'not slow'

test-slow: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto -q -m slow

oracle: $(VENV)/.installed-dev
	PYTHONPATH=tests $(BIN)/python -m oracle --programs 20000 --jobs 2 --seed 1

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
