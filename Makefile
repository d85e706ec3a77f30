VENV ?= .venv
PYTHON ?= python3
TEXT ?= 김민준은 부산에서 태어났다. 그는 의사다.
# Through the environment, the text reaches koref exactly as it was typed.
override KOREF_TEXT := $(value TEXT)
export KOREF_TEXT
unexport TEXT

.PHONY: demo test lint

demo: $(VENV)/installed
	@$(VENV)/bin/koref analyze -- "$$KOREF_TEXT"

test: $(VENV)/installed-dev
	OMP_NUM_THREADS=1 $(VENV)/bin/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(VENV)/installed-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/lint-imports --no-cache
	$(VENV)/bin/mypy

$(VENV)/installed: setup.cfg setup.py constraints.txt $(wildcard spacy_koref/nn/kernels/*)
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement constraints.txt
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --constraint constraints.txt --editable '.[dev,ray,transformers]'
	touch $@
