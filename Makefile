# Every target installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
NPM := _build/npm/package.json
ONE_THREAD := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 TQDM_DISABLE=1

.PHONY: lab test lint refresh book pdf browser firefox bench mutants installs binder latest lowest
.PRECIOUS: .venv/has-%
.DELETE_ON_ERROR:

lab: .venv/has-course
	$(BIN)/jupyter lab chapters/00_start_here.ipynb --ServerApp.root_dir=. --allow-root

test: .venv/has-test
	$(ONE_THREAD) $(BIN)/pytest --nbval -n 2 --dist loadgroup

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

refresh: .venv/has-test
	$(BIN)/python -m tools.refresh $(NOTEBOOKS)

book: .venv/has-book $(NPM)
	rm -rf _build/source _build/html _build/doctrees
	mkdir -p _build/source
	cp -R chapters docs README.md CHANGELOG.md docs/book/index.md _build/source
	$(BIN)/python -m sphinx -q -W --keep-going -c docs/book -d _build/doctrees _build/source _build/html
	@echo "Open _build/html/index.html"

pdf: book .venv/has-browser
	$(BIN)/python -m tools.pdf

browser: pdf .venv/has-test
	$(ONE_THREAD) $(BIN)/pytest -n 2 --dist worksteal tests/browser

firefox: book .venv/has-test .venv/has-browser
	BROWSER_NAME=firefox $(BIN)/pytest tests/browser/test_pages.py tests/browser/test_reading.py

bench: .venv/has-test .venv/has-bench
	$(ONE_THREAD) $(BIN)/python -m benchmarks $(BENCH)

mutants: .venv/has-test
	$(ONE_THREAD) $(BIN)/python -m tools.mutants

installs binder latest lowest:
	PYTHON=$(PYTHON) bash tools/$@.sh

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 15) and 'Python 3.15 or later is needed: try make PYTHON=python3.15')"
	$(PYTHON) -m venv .venv

.venv/has-course: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt -e .
	touch $@

# One installation for all that .ci/run needs is a minute quicker than five.
.venv/has-checks: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt -e ".[test,lint,book,browser]"
	touch $(addprefix .venv/has-,course test lint book browser checks)

.venv/has-%: .venv/has-course
	$(BIN)/python -m pip install -q -r requirements.txt -e ".[$*]"
	touch $@

$(NPM): docs/book/package.json
	mkdir -p $(@D)
	cp $< $@
	npm install --prefix $(@D) --silent --ignore-scripts --no-audit --no-fund
