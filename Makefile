# Every target builds its environment from uv.lock. uv is installed with pip if it is missing.
UV := $(or $(shell command -v uv 2>/dev/null),.tools/bin/uv)
RUN := $(UV) run --locked --extra sotu

.PHONY: run test lint

run: $(UV)
	$(RUN) cuelag serve --example $(ARGS)

test: lint
	$(RUN) pytest $(ARGS)

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

.tools/bin/uv:
	python3 -m pip install --quiet --target .tools uv
