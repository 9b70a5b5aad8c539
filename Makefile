PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
# The install compiles nothing, so Python must keep the bytecode of what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint export docs

demo: .venv/installed
	$(BIN)/openlacu demo

test: .venv/installed
	$(BIN)/python .ci/test_notebooks.py

test-slow: .venv/installed
	$(BIN)/python .ci/test_notebooks.py --slow

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Writes all that is generated from the notebooks. Deleting first removes the modules of deleted notebooks.
export: .venv/installed
	find openlacu_nb -name '*.py' -delete
	rm -rf index_files _proc
	$(BIN)/nbdev-export
	$(BIN)/nbdev-clean
	$(BIN)/nbdev-readme

docs: .venv/installed
	$(BIN)/nbdev-docs
	$(BIN)/python -m http.server 8000 --bind 127.0.0.1 --directory _docs

.venv/installed: settings.ini setup.py pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev]'
	touch $@
