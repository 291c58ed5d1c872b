PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

# make bench MODEL=gpt-6.2-sol ARGS="--num-trials 4"
BENCH_FLAGS := --max-concurrency 2 $(if $(MODEL),--model '$(MODEL)') $(ARGS)

.PHONY: setup bench test test-long lint docs lock clean

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'erp-harness needs Python 3.11 or later. Name one: make PYTHON=python3.12'; exit 2; }
	$(PYTHON) -m venv .venv
	@echo 'Installing the locked dependencies, which takes a few minutes.'
	$(BIN)/pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

bench: setup
	$(BIN)/erp-harness run guide $(BENCH_FLAGS)
	$(BIN)/erp-harness run backoffice --per-family 1 $(BENCH_FLAGS)
	$(BIN)/erp-harness run desk --per-family 1 $(BENCH_FLAGS)

test: setup
	$(BIN)/pytest $(ARGS)

test-long: setup
	$(BIN)/pytest -m long $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: setup
	PYTHONPATH=tests $(BIN)/python -m support.generate_docs

# Needs uv. The lock names versions only, so that pip takes its index from the machine.
lock:
	uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

clean:
	if [ -x $(BIN)/erp-harness ]; then $(BIN)/erp-harness clean; fi
	rm -rf .venv dist .hypothesis .mypy_cache .pytest_cache .ruff_cache
