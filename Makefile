PYTHON ?= python$(shell cat .python-version)
# On Linux, PyPI's torch brings gigabytes of CUDA. Without an NVIDIA GPU, the CPU build is tried first.
TORCH_INDEX ?= $(if $(shell command -v nvidia-smi),,https://download.pytorch.org/whl/cpu)
BIN := .venv/bin
INSTALL := $(BIN)/pip install
# pip compiles nothing below, to install faster. Python must then be free to cache, or each process compiles torch anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/nccp parse project/demo/text.txt -o build/demo.txt
	cat build/demo.txt
	$(BIN)/nccp draw build/demo.txt
	echo "What did the old man say about it?" | $(BIN)/nccp parse --discontinuous | $(BIN)/nccp draw -

test: .venv/developing
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: setup.py .venv/pyvenv.cfg
	$(if $(TORCH_INDEX),-$(BIN)/pip install --quiet --retries 1 --index-url $(TORCH_INDEX) torch)
	$(INSTALL) --quiet --no-compile --editable .
	touch $@

# The tests read benepar's attribute code, and do not need its dependencies.
.venv/developing: .venv/installed
	$(INSTALL) --quiet --no-compile --editable ".[all,test,lint]"
	$(INSTALL) --quiet --no-deps benepar==0.2.0
	touch $@
