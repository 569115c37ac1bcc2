PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark pictures lock

demo: .venv/ready
	$(BIN)/reportgen build examples/churn.xlsx --config examples/churn.toml --out churn-report --force

test: .venv/ready
	$(BIN)/pytest -n auto

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict reportgen

benchmark: .venv/ready
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/interfaces.py

pictures: demo
	$(BIN)/python scripts/pictures.py churn-report docs/pictures
	$(BIN)/python scripts/app_pictures.py docs/pictures

lock:
	uv pip compile --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml -o requirements.lock

.venv/ready: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.lock -e .
	touch $@
