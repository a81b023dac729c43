PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
UV := $(CURDIR)/.tools/bin/uv
TREE := build/tree

.PHONY: run test install lint lock tree

run: install
	$(BIN)/lscd serve --demo

test: lint
	$(BIN)/pytest -n 2 --maxschedchunk 1
	$(BIN)/pytest -n 2 --maxschedchunk 1 --postgresql

install: .venv/installed

lint: export LSCD_HOME = $(CURDIR)/build/home
lint: export DATABASE_URL =
lint: install tree
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd $(TREE) && $(BIN)/mypy --config-file $(CURDIR)/pyproject.toml --cache-dir $(CURDIR)/.mypy_cache
	cd $(TREE) && $(BIN)/lint-imports --config $(CURDIR)/pyproject.toml --no-cache --no-logo
	$(BIN)/python manage.py makemigrations --check --dry-run

# Pins the latest release of every dependency.
lock: $(UV)
	$(UV) pip compile --quiet --universal --upgrade --no-header --no-annotate --all-extras \
		--group dev --python-version $$(cat .python-version) pyproject.toml -o requirements.txt

# mypy and import-linter need the folders laid out as they are installed.
tree:
	@rm -rf $(TREE) && mkdir -p $(TREE)/lscd_site
	@ln -s $(CURDIR)/lscd_core $(TREE)/
	@ln -s $(CURDIR)/lscd_site/* $(addprefix $(CURDIR)/,datasets annotation modeling) $(TREE)/lscd_site/

# Made from / so that any default Python serves; uv then finds or fetches the pinned one.
$(UV):
	@cd / && $(PYTHON) -m venv $(CURDIR)/.tools || \
		{ echo "Set-up needs Python 3 with its venv module (Debian: apt install python3-venv)."; exit 1; }
	.tools/bin/pip install --quiet uv

.venv/installed: pyproject.toml requirements.txt .python-version | $(UV)
	$(UV) venv --quiet --allow-existing .venv
	$(UV) pip install --python $(BIN)/python -r requirements.txt -e .
	@touch $@
