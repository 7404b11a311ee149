PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check install

run: .venv/installed
	$(BIN)/tracekb serve

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	export TRACEKB_DATA_DIR=.venv/check-data && $(BIN)/mypy && \
		$(BIN)/tracekb makemigrations --check --dry-run

.venv/installed: pyproject.toml requirements.txt constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade 'pip>=25.1'
	$(BIN)/pip install --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --group dev
	touch $@
