# Each target does its own set-up. It needs only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-thorough lint club bench chaos schema messages

run: .venv/.run
	$(BIN)/bohnanza serve $(ARGS)

# The tests of what differs between the databases: plain SQL, locks, triggers and the feed's stamps.
ALSO_ON_SQLITE := tests/club tests/games/store tests/games/services tests/accounts/test_limits.py \
	tests/accounts/api/test_tokens.py tests/games/tasks/test_clocks.py tests/games/tasks/test_due_work.py \
	$(foreach name,chat feed idempotency round_trips ladder looking private_games queue tournaments,tests/games/api/test_$(name).py) \
	$(foreach name,batches sending,tests/games/notices/test_$(name).py)
# Three processes keep two cores busy while a test waits for a real deadline.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist worksteal

test: .venv/.dev
	$(PYTEST) -m "not thorough" $(ARGS)
	TEST_DATABASE=sqlite CLUB_SEEDS=4-6 $(PYTEST) -m database -k "not club_of_200" $(ALSO_ON_SQLITE)

test-thorough: .venv/.dev .venv/train/.installed
	$(PYTEST) -m thorough $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check accounts bohnanza games
	$(BIN)/mypy
	$(BIN)/lint-imports

# The simulated club's long form. SEEDS=17-18 plays only seed 17.
SEEDS ?= 200
club: .venv/.dev
	CLUB_SEEDS=$(SEEDS) $(BIN)/pytest -n 2 --dist worksteal tests/club/test_club.py $(ARGS)
	CLUB_SEEDS=$(SEEDS) TEST_DATABASE=sqlite $(BIN)/pytest -n 2 --dist worksteal tests/club/test_club.py $(ARGS)

bench: .venv/.dev
	$(BIN)/python -m benchmarks.throughput $(ARGS)

chaos: .venv/.dev
	$(BIN)/python -m benchmarks.chaos $(ARGS)

schema: .venv/.run
	$(BIN)/bohnanza openapi > api_schema/openapi.json

messages: .venv/.run
	$(BIN)/bohnanza makemessages --no-obsolete --ignore tests --ignore clients --ignore benchmarks
	$(BIN)/bohnanza compilemessages --ignore .venv

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Bohnanza needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

# The tests need uv anyway, and it installs this many packages a minute sooner than pip.
.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/.run

# The libraries of docs/bots/train.py. They are kept apart, because mypy would otherwise read all of PyTorch.
.venv/train/.installed: docs/bots/train-requirements.txt constraints.txt | $(BIN)/python
	$(PYTHON) -m venv --without-pip .venv/train
	$(BIN)/pip --python .venv/train install --quiet --no-compile --constraint constraints.txt --requirement $<
	touch $@
