# Every target builds its environment from uv.lock. uv is installed with pip if it is missing.
UV := $(or $(shell command -v uv 2>/dev/null),.tools/bin/uv)
RUN := $(UV) run --no-sync
# A file's tests stay in one process, so that they share its fixtures.
PYTEST := $(RUN) pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
QUICK := $(addprefix tests/,analysis archive exports lexicon readers services/corpora text) \
	$(addprefix tests/,inference store/test_store.py web/test_api.py web/test_evidence.py)

# The tests start many processes, and each would compile the sources again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all quick lint kernels prepare environment

run: $(UV)
	$(UV) run --locked --extra sotu cuelag serve --example $(ARGS)

test: prepare
	$(PYTEST) -m "not slow" $(ARGS)

test-all: prepare
	$(PYTEST) $(ARGS)

quick: environment
	$(PYTEST) -m "not slow and not service" $(QUICK) $(ARGS)

lint: environment
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

kernels: environment
	PYTHONPATH=tests $(RUN) python -m support.compile_kernels

prepare:
	$(MAKE) --no-print-directory -j2 lint kernels

# The tests import few of the installed modules, so compiling them all would be wasted.
environment: $(UV)
	$(UV) sync --locked --extra sotu --inexact --no-compile-bytecode

.tools/bin/uv:
	python3 -m pip install --quiet --target .tools uv
