PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header

.PHONY: setup run demo test lint bench lock

setup: .venv/runtime.done

run: setup
	$(BIN)/peer-revenue serve $(ARGS)

demo: setup
	$(BIN)/peer-revenue serve --demo $(ARGS)

test: .venv/test.done
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/test.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/test.done
	$(BIN)/python -m benchmarks $(ARGS)

# Rewrites the hashed pins from pyproject.toml. ARGS=--upgrade takes newer releases.
lock: $(BIN)/uv
	echo uv | $(LOCK) $(ARGS) - -o requirements/uv.txt
	$(LOCK) $(ARGS) pyproject.toml -o requirements/runtime.txt
	$(LOCK) $(ARGS) --group deploy -c requirements/runtime.txt -o requirements/deploy.txt
	$(LOCK) $(ARGS) --group test -c requirements/runtime.txt -c requirements/deploy.txt -o requirements/test.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --require-hashes -r requirements/uv.txt

.venv/runtime.done: requirements/runtime.txt pyproject.toml | $(BIN)/uv
	$(INSTALL) --require-hashes -r $<
	$(INSTALL) --no-deps --editable .
	@touch $@

.venv/deploy.done: requirements/deploy.txt .venv/runtime.done
	$(INSTALL) --require-hashes -r $<
	@touch $@

.venv/test.done: requirements/test.txt .venv/deploy.done
	$(INSTALL) --require-hashes -r $<
	@touch $@
