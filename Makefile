# Each target sets up what it needs in .venv. `make PYTHON=python3.12 demo` chooses the interpreter.
PYTHON ?= python3
JOBS ?= 2
BIN := .venv/bin
# The tests check their fake camera against this release's source. It is read, never imported.
PICAMERA2 := 0.3.38
PICAMERA2_SOURCE := .venv/picamera2-$(PICAMERA2)
PI_CHECKS := pi-check-bookworm pi-check-trixie
BIOME := @biomejs/biome@2.6.12
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
# What `make test-fast` runs: the folders that need no footage or browser, less their few slow files.
FAST := $(addprefix tests/,events hardware/controls hardware/lights match output/report output/speech \
	rulebook rules store table)
NOT_FAST := $(addprefix tests/,events/test_interruptions.py match/test_history.py rules/test_fuzz.py \
	match/test_agreement.py rules/fistf/test_matches.py rules/test_measurements.py \
	rules/test_simulated_matches.py store/test_jobs.py store/test_kills.py store/test_migration.py)

.PHONY: demo live-demo test test-ready test-fast browser check check-js accuracy pi-check $(PI_CHECKS) docs

demo: .venv/installed
	$(BIN)/referee demo

live-demo: .venv/installed
	$(BIN)/referee live --demo

# A test that needs what this machine lacks is skipped, and listed at the end. With CI set, it fails instead.
test: test-ready browser
	PICAMERA2_SOURCE=$(PICAMERA2_SOURCE) $(PYTEST)

# Vision is compiled here, or each worker would compile it.
test-ready: .venv/installed-dev $(PICAMERA2_SOURCE)/installed
	$(BIN)/python -m referee.vision

# The paths are prerequisites, so that one that has been moved is an error.
test-fast: .venv/installed-dev $(FAST) $(NOT_FAST)
	$(PYTEST) $(FAST) $(addprefix --ignore=,$(NOT_FAST))

browser: .venv/installed-dev
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null || \
		command -v chromium-browser >/dev/null || { \
		echo "Chromium is not on PATH, so the tests will use Playwright's. It is fetched once."; \
		$(BIN)/playwright install --no-shell chromium >.venv/browser.log 2>&1 || \
		echo "It could not be fetched: see .venv/browser.log."; }

check: .venv/installed-dev check-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The report's scripts share one scope, so their names are checked as one script, in build/report.js.
check-js: .venv/installed-dev
ifeq ($(shell command -v npx),)
	@echo "The JavaScript was not linted, because npm is not installed."
	@test -z "$(CI)"
else
	@mkdir -p build
	$(BIN)/python -c 'from referee.output.report.assets import SCRIPT; print(SCRIPT)' >build/report.js
	npx --yes $(BIOME) lint --error-on-warnings
endif

# The first run films the suite, which takes over an hour of CPU. ARGS is as in benchmarks/README.md.
accuracy: .venv/installed-dev
	$(BIN)/python -m benchmarks.accuracy --jobs $(JOBS) $(ARGS)

# The installer and the demo on emulated ARM, as in hardware/README.md. It needs root. -j2 does both at once.
pi-check: $(PI_CHECKS)

$(PI_CHECKS): pi-check-%: .venv/installed
	PICAMERA2=$(PICAMERA2) hardware/pi-check/run.sh $(BIN) $*

# Rewrites what the docs take from the rule book, in referee/rulebook.
docs: .venv/installed
	$(BIN)/python docs/generate.py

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
