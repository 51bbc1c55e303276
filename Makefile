# Each target sets up what it needs in .venv. `make PYTHON=python3.12 demo` chooses the interpreter.
PYTHON ?= python3
JOBS ?= 2
BIN := .venv/bin
# The tests check their fake camera against this release's source. It is read, never imported.
PICAMERA2 := 0.3.38
PICAMERA2_SOURCE := .venv/picamera2-$(PICAMERA2)

.PHONY: demo live-demo test check accuracy docs

demo: .venv/installed
	$(BIN)/referee demo

live-demo: .venv/installed
	$(BIN)/referee live --demo

# Files run in the order of their names. Sorted by their numbers of tests, the slowest would come last.
test: .venv/installed-dev $(PICAMERA2_SOURCE)/installed
	PICAMERA2_SOURCE=$(PICAMERA2_SOURCE) $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The first run films the suite, which takes over an hour of CPU. ARGS is as in benchmarks/README.md.
accuracy: .venv/installed-dev
	$(BIN)/python -m benchmarks.accuracy --jobs $(JOBS) $(ARGS)

# Rewrites what the docs take from the rule book, in referee/rulebook.
docs: .venv/installed
	$(BIN)/python -m referee.rulebook.manual docs

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The referee needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch .venv/installed $@

$(PICAMERA2_SOURCE)/installed: | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --upgrade --target $(@D) picamera2==$(PICAMERA2)
	@touch $@
