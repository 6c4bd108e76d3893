# The entry points. The stage graph is in pipelines/*.mk and runs inside the work folder.

ifeq ($(origin DATA),undefined)
CONFIG ?= pipelines/sample.toml
endif
CONFIG ?= pipelines/cpu.toml
DATA ?= data/sample
WORK ?= work/$(basename $(notdir $(lastword $(CONFIG))))
OUTPUT ?= $(WORK)/translations
PYTHON ?= python3

# Paths reach the shell as variables, so that spaces and quotation marks in them stay text.
export CONFIG DATA WORK INPUT OUTPUT GLOSSARY
export ROOT := $(CURDIR)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

READY := .venv/ready
BIN := .venv/bin
GRAPH = --no-print-directory -C "$$WORK" -f "$$ROOT/pipelines/stages.mk"
SAMPLE_NOTE = test "$$DATA" != data/sample || \
	echo "The sample corpus is model-written and synthetic: these scores show that the pipeline runs, not its quality."

.PHONY: all paper waitk corpus nmt translate test lint bench help plan
.DELETE_ON_ERROR:

all: plan  ## Train, translate, replace and score: [CONFIG=pipelines/NAME.toml] [DATA=DIR] [WORK=DIR]
	@$(MAKE) $(GRAPH) all
	@cat "$$WORK/results.md"
	@$(SAMPLE_NOTE)

paper: plan  ## Every system of the paper's table, beside the paper's figures
	@$(MAKE) $(GRAPH) -f "$$ROOT/pipelines/paper.mk" paper
	@cat "$$WORK/paper.md"
	@$(SAMPLE_NOTE)

waitk: plan  ## Simultaneous translation: the wait-k paper's table, and a plot of BLEU against latency
	@$(MAKE) $(GRAPH) -f "$$ROOT/pipelines/waitk.mk" waitk
	@cat "$$WORK/waitk.md"
	@echo "The plot is $$WORK/waitk.png."
	@$(SAMPLE_NOTE)

corpus: plan  ## Only prepare the corpus, before the work folder is copied to a GPU host
	@$(MAKE) $(GRAPH) corpus/manifest.json

nmt:  ## On the GPU host: only the NMT stages of a copied work folder, with that host's own Python
	@PYTHONPATH="$$ROOT" $(MAKE) $(GRAPH) nmt PATENTMT="$(PYTHON) -m patentmt"

translate: plan  ## Translate documents with the model of `make all`: INPUT=DIR [OUTPUT=DIR] [GLOSSARY=FILE]
	@test -n "$$INPUT" || { echo "Name the documents: make translate INPUT=DIR" >&2; exit 2; }
	@$(MAKE) $(GRAPH) translate.toml
	$(BIN)/patentmt translate "$$INPUT" -o "$$OUTPUT" --model "$$WORK/model" --config "$$WORK/translate.toml" \
		$${GLOSSARY:+--glossary "$$GLOSSARY"}

test: lint  ## Run ruff, mypy and the tests
	$(BIN)/python -m pytest

lint: $(READY)  ## Run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy

bench: $(READY)  ## Time every command, and measure quality beside the installed peers: DATA=DIR, as docs/benchmarks.md lays it out
	@test -d "$$DATA/kftt100k" || { echo "Name the data: make bench DATA=DIR. See docs/benchmarks.md." >&2; exit 2; }
	$(BIN)/python benchmarks/commands.py "$$DATA" "$$WORK/bench/commands"
	$(BIN)/python benchmarks/alignment.py "$$DATA"
	$(BIN)/python benchmarks/smt.py "$$DATA" --keep "$$WORK/bench/model"
	$(BIN)/python benchmarks/replacement.py "$$DATA" "$$WORK/bench/model/builtin"
	$(BIN)/python benchmarks/check_claims.py "$$DATA"
	$(BIN)/python benchmarks/check_planted.py "$$DATA" --count 40 --seed 2
	$(BIN)/python benchmarks/check_signs.py "$$DATA"
	$(BIN)/python benchmarks/translate.py "$$DATA" speed "$$WORK/bench/translate"

help:  ## List these targets
	@sed -n 's/^\([a-z]*\):.*## /\1	/p' Makefile | expand -t 11

plan: $(READY)
	@$(BIN)/patentmt plan --config "$$CONFIG" --data "$$DATA" --work "$$WORK"

$(READY): setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile torch==2.13.0 --editable ".[dev]"
	@touch $@
