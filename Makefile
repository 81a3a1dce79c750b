# Needs make and Python 3.11 to 3.14.
# To choose a Python: make book PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
COURSE := .venv/course-installed
TOOLS := .venv/tools-installed
OLDEST := $(shell sed -n 's/.*"matplotlib>=\([0-9.]*\).*/\1/p' pyproject.toml)
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -ra --numprocesses auto --maxprocesses 4 --dist loadgroup
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: book lab pdf text outputs publishable lint quick oldest test sweeps test-all bench requirements clean

# Build the book: open _build/html/index.html.
book: $(COURSE)
	$(BIN)/jupyter-book build .

# Open the course in JupyterLab.
lab: $(COURSE)
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/book/welcome.ipynb

# Print the book to a PDF in _build. Needs Chromium on PATH.
pdf: $(TOOLS) book
	$(BIN)/python book/tools/pdf.py

# Write notebooks as NAME.text.md, to edit: all of them, or NOTEBOOKS="lectures/01*".
text: $(TOOLS)
	$(BIN)/python book/tools/text.py open $(NOTEBOOKS)

# Put any such edits back, then run the notebooks and store their text outputs.
outputs: $(TOOLS)
	$(BIN)/python book/tools/text.py close $(NOTEBOOKS)
	$(BIN)/python book/tools/outputs.py $(NOTEBOOKS)

# What publishing asks: that the book builds, and that each notebook prints what it has stored.
publishable: $(TOOLS) book
	$(PYTEST) -q tests/book/test_outputs.py

lint: $(TOOLS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m book.tools.javascript

# The library's and the theorems' tests alone.
quick: $(TOOLS)
	$(BIN)/pytest -q regresslib tests/library tests/theorems

# Compare the figures with the oldest matplotlib that pyproject.toml allows, and this Python has.
oldest: .venv/matplotlib-$(OLDEST)
	PYTHONPATH=$< $(BIN)/pytest -q tests/figures/test_against_matplotlib.py

test: $(TOOLS)
	$(MAKE) --jobs 2 lint oldest
	$(PYTEST) -m "not sweep"

# The long sweeps: other browsers, the PDF, and every page and deck.
sweeps: $(TOOLS)
	$(PYTEST) -m sweep

test-all: test sweeps

# NIST=folder adds NIST's reference data sets, and SCALE=1 grades a large class too.
bench: $(TOOLS) book
	$(BIN)/python tests/benchmarks/fitting.py
	$(BIN)/python tests/benchmarks/accuracy.py $(if $(NIST),"$(NIST)")
	$(BIN)/python tests/benchmarks/figures.py
	$(BIN)/python tests/benchmarks/dragging.py
	$(BIN)/python tests/benchmarks/live.py
	$(BIN)/python tests/benchmarks/grading.py $(if $(SCALE),--scale)

# Pin what pyproject.toml declares. UPGRADE=--upgrade also moves the present pins.
requirements: $(TOOLS)
	echo '-e .[book]' | $(COMPILE) $(UPGRADE) - -o requirements.txt
	grep -v '^-e' requirements.txt > .venv/constraints.txt
	echo '-e .[book,grading,dev]' | $(COMPILE) $(UPGRADE) - -o tests/requirements.txt \
		--constraint .venv/constraints.txt

clean:
	rm -rf _build book/node_modules

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The course needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# No marker can tell that a Linux lacks glibc, and so a Deno. JupyterLab does not need one.
$(COURSE): requirements.txt pyproject.toml | $(BIN)/pip
	grep -v '^deno==' requirements.txt | $(BIN)/pip install --requirement /dev/stdin
	-grep '^deno==' requirements.txt | $(BIN)/pip install --only-binary deno --requirement /dev/stdin
	touch $@

# The second file holds every pin of the first.
$(TOOLS): tests/requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --requirement tests/requirements.txt
	touch $(COURSE) $@

.venv/matplotlib-$(OLDEST): | $(TOOLS)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --only-binary :all: \
		--resolution lowest --target $@ 'matplotlib>=$(OLDEST)'
