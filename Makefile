BIN = .venv/bin

.PHONY: run test lint

run: $(BIN)/recon
	$(BIN)/recon load && $(BIN)/recon link

test: $(BIN)/pytest
	$(BIN)/pytest -q -n auto

lint: $(BIN)/pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/recon: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

$(BIN)/pytest: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

$(BIN)/pip:
	python3 -m venv .venv
