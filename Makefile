# Each recipe is one call of the `soundshift` command. `make help` lists them.

DATA ?= example
PYTHON ?= python3
ARGS ?=

BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --editable
SOUNDSHIFT := $(BIN)/soundshift
MODELS := diagonal bgp ggp shared

# Values reach the shell as variables, never as code, so a path may hold spaces or quotes.
override DATA := $(value DATA)
override OUT := $(value OUT)
export DATA OUT
OUT_FLAG := $(if $(OUT),--out "$$OUT")
SEED_FLAG := $(SEED:%=--seed %)
BACKEND_FLAG := $(BACKEND:%=--backend %)
FIT_FLAGS := $(BACKEND_FLAG) $(SEED_FLAG) $(OUT_FLAG)
K_FLAGS := $(K:%=-K %)
SAVED := --data "$$DATA" $(if $(OUT),"$$OUT") $(K_FLAGS) $(BACKEND_FLAG) $(SEED:%=--fit-seed %)

.DEFAULT_GOAL := help
.PHONY: help setup $(addprefix fit-,$(MODELS)) ppc compare report paper reconstruct trees
.PHONY: test lint bench calibrate

help:
	@echo 'make fit-ggp        fit a model (also fit-diagonal, fit-bgp, fit-shared)'
	@echo 'make ppc            check every fit of DATA, and draw the figures'
	@echo 'make report         write one HTML page on every fit of DATA'
	@echo 'make compare        cross-validate models and numbers of components'
	@echo 'make paper          the whole analysis of Cathcart (2019), on its corpus'
	@echo 'make reconstruct    reconstruct words and rules on a tree'
	@echo 'make trees          search for the tree'
	@echo 'make test, lint, bench, calibrate'
	@echo 'Variables: DATA (example, cdial or a file), K, BACKEND, SEED, OUT, ARGS (other options)'

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(INSTALL) .
	@touch $@

# The tools for tests and benchmarks come on first need, which keeps the first fit quick.
.venv/with-%: .venv/installed
	$(INSTALL) '.[$*]' --quiet
	@touch $@

$(addprefix fit-,$(MODELS)): fit-%: setup
	$(SOUNDSHIFT) fit "$$DATA" --model $* $(K_FLAGS) $(FIT_FLAGS) $(ARGS)

ppc report: setup
	$(SOUNDSHIFT) $@ $(SAVED) $(ARGS)

compare: setup
	$(SOUNDSHIFT) compare "$$DATA" $(K_FLAGS) $(FIT_FLAGS) $(ARGS)

paper: setup
	$(SOUNDSHIFT) paper $(SEED_FLAG) $(OUT_FLAG) $(ARGS)

reconstruct trees: setup
	$(SOUNDSHIFT) $@ "$$DATA" $(SEED_FLAG) $(OUT_FLAG) $(ARGS)

test: .venv/with-dev
	$(SOUNDSHIFT) compile
	$(BIN)/pytest $(ARGS)

lint: .venv/with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/with-bench
	$(BIN)/python benchmarks/alignment.py
	$(BIN)/python benchmarks/dialects.py
	$(BIN)/python benchmarks/reconstruction.py

calibrate: setup
	$(BIN)/python benchmarks/calibration.py --typical $(ARGS)
