PYTHON ?= python3
# Set this to another release, or to a CPU build such as "torch --index-url https://download.pytorch.org/whl/cpu".
TORCH ?= torch==2.13.0
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/nccp parse project/demo/text.txt -o build/demo.txt
	cat build/demo.txt
	$(BIN)/nccp draw build/demo.txt
	echo "What did the old man say about it?" | $(BIN)/nccp parse --discontinuous | $(BIN)/nccp draw -

test: .venv/developing
	$(BIN)/pytest

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(TORCH)
	$(BIN)/pip install --quiet --editable .
	touch $@

# The tests read benepar's attribute code, and do not need its dependencies.
.venv/developing: .venv/installed
	$(BIN)/pip install --quiet --editable ".[all,test,lint]"
	$(BIN)/pip install --quiet --no-deps benepar==0.2.0
	touch $@
