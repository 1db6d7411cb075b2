PYTHON ?= python3
BIN := .venv/bin

.PHONY: install test lint docs check-install demo

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[train,web,ocr,cluster,dev]"
	touch $@

test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/mkdocs build --strict --quiet

check-install:
	PYTHON=$(PYTHON) scripts/check_install.sh

demo: install
	$(BIN)/lexsmith train examples/clauses.csv --out demo/model --overwrite
	$(BIN)/lexsmith predict demo/model examples/clauses_test.csv --out demo/predictions.xlsx --overwrite
	@echo "The report is demo/model/report.html, and the predictions are in demo/predictions.xlsx."
