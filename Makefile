# Each target installs what it needs in .venv, on the Python that .python-version names.
PYTHON ?= python3
BIN := .venv/bin
# uv finds or downloads that Python. If uv is not on PATH, $(PYTHON) installs it in .uv.
UV := $(or $(shell command -v uv),.uv/bin/uv)
INSTALL := $(UV) pip install --quiet --python .venv --editable .
# Tests and benchmarks start many processes, which would each compile the program again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play test lint lint-page snapshots pictures bench model word-table

play: .venv/has-game
	@$(BIN)/stinker $(ARGS)

test: .venv/has-test
	$(BIN)/pytest -q -n auto $(ARGS)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The browser's script is served as it is written. Only checking it needs Node.js.
lint-page:
	npx --yes '@biomejs/biome@^2.6.13' ci --error-on-warnings
	npx --yes --package 'typescript@^7.1.2' tsc --project jsconfig.json

snapshots: .venv/has-test
	-$(BIN)/pytest -q -n auto --snapshot-update

pictures: .venv/has-test
	$(BIN)/python -m docs.pictures

bench: .venv/has-test
	for name in startup viewer library solver sim ssh bots judge tricks respelling word_costs; do \
		$(BIN)/python -m benchmarks.$$name || exit; \
	done
	$(BIN)/python -m benchmarks.ratings report

model: .venv/has-model
	$(BIN)/python -m ai.training.judge_model $(ARGS)

word-table: .venv/has-word-table
	$(BIN)/python -m ai.training.word_table

.venv/has-game: pyproject.toml .venv/created
	$(INSTALL)
	@touch $@

.venv/has-%: pyproject.toml .venv/created
	$(INSTALL) --group $*
	@touch $@

.venv/created: .python-version | $(UV)
	$(UV) venv --quiet --clear .venv
	@touch $@

# From outside the checkout, where pyenv would obey .python-version and may not have that Python.
.uv/bin/uv:
	cd / && $(PYTHON) -m venv '$(CURDIR)/.uv'
	.uv/bin/pip install --quiet 'uv>=0.14.1'
