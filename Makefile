PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

PAPER ?= examples/descent.tex

.PHONY: review audit test lint

# The command exits with 1 when it finds a suspect link, which is no failure here.
review: $(VENV)/installed
	@$(BIN)/exactwidth review "$(PAPER)" || test $$? -eq 1

audit: $(VENV)/installed
	@$(BIN)/exactwidth audit

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable ".[dev]"
	@touch $@ $(VENV)/installed
