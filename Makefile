# Each recipe is one call of the `soundshift` command. `make help` lists them.

DATA ?= example
ARGS ?=
PUBLIC ?= ../shared/data
WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)

VERSION := $(strip $(shell cat .python-version))
SCRIPTS := $(if $(WINDOWS),Scripts,bin)
BIN := .venv/$(SCRIPTS)
UV := .uv/$(SCRIPTS)/python -m uv
INSTALL := $(UV) pip install --compile-bytecode --python .venv --editable
SOUNDSHIFT := $(BIN)/soundshift
FITS := $(addprefix fit-,diagonal bgp ggp shared full)
ON_DATA := check align prepare compare cognates laws reconstruct trees

# A variable sets the option of its name: ANCESTOR=Latin is --ancestor Latin. Values go through the
# environment, never through the shell, so a path may hold spaces or quotes.
TYPED := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
OPTIONS := $(filter-out DATA ARGS PYTHON FIT PUBLIC,$(sort K BACKEND SEED OUT $(TYPED)))
$(foreach name,DATA FIT $(OPTIONS),$(eval override $(name) := $$(value $(name))))
$(foreach name,$(OPTIONS),$(eval export SOUNDSHIFT_MAKE_$(name) := $$($(name))))
export DATA FIT

.DEFAULT_GOAL := help
.PHONY: help setup $(FITS) $(ON_DATA) predict ppc report paper compile test lint bench calibrate

help:
	@echo 'make check          show how DATA is read'
	@echo 'make fit-ggp        find dialect groups (also fit-diagonal, fit-bgp, fit-shared, fit-full)'
	@echo 'make ppc            check every fit of DATA, and draw the figures'
	@echo 'make report         write one HTML page on all the results of DATA'
	@echo 'make cognates       find cognate sets'
	@echo 'make laws           find ordered sound laws'
	@echo 'make reconstruct    reconstruct words and rules on a tree'
	@echo 'make trees          find the tree'
	@echo 'make compare        cross-validate models and numbers of components'
	@echo 'make predict        score DATA with the fit in the folder FIT'
	@echo 'make paper          the whole analysis of Cathcart (2019), on its corpus'
	@echo 'make align, prepare, compile, test, lint, bench, calibrate'
	@echo 'Variables: DATA (example, cdial or a file); any option in capitals (K=4, ANCESTOR=Latin); ARGS'

setup: .venv/installed

# uv finds or fetches the Python that we need, and any Python can install uv. That one runs
# outside this folder, where pyenv would refuse to start it without the version in .python-version.
.uv/installed:
	here="$$(pwd)" && python="$$(command -v $(PYTHON))" && \
	  case "$$python" in /*) ;; *) python="$$here/$$python";; esac && \
	  cd / && "$$python" -m venv --clear "$$here/.uv"
	.uv/$(SCRIPTS)/python -m pip install --quiet --disable-pip-version-check uv
	@touch $@

.venv/installed: pyproject.toml .python-version .uv/installed
	@$(BIN)/python -V 2>/dev/null | grep -qF ' $(VERSION).' || $(UV) venv --clear --python $(VERSION) .venv
	$(INSTALL) .
	@touch $@

# The tools for tests and benchmarks come on first need, which keeps the first fit quick.
.venv/with-%: .venv/installed
	$(INSTALL) '.[$*]' --quiet
	@touch $@

$(FITS): fit-%: setup
	$(SOUNDSHIFT) fit "$$DATA" --model $* $(ARGS)

$(ON_DATA): setup
	$(SOUNDSHIFT) $@ "$$DATA" $(ARGS)

predict: setup
	$(SOUNDSHIFT) predict "$$FIT" "$$DATA" $(ARGS)

ppc report: setup
	$(SOUNDSHIFT) $@ --data "$$DATA" $(ARGS)

paper compile: setup
	$(SOUNDSHIFT) $@ $(ARGS)

test: .venv/with-dev
	$(SOUNDSHIFT) compile
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

lint: .venv/with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/with-bench
	for name in alignment cognates groups loans laws; do $(BIN)/python benchmarks/$$name.py "$(PUBLIC)" || exit; done
	$(BIN)/python benchmarks/reconstruction.py --data "$(PUBLIC)"
	$(BIN)/python benchmarks/dialects.py

calibrate: setup
	$(BIN)/python benchmarks/calibration.py --typical $(ARGS)
