# For pytest, where each has its own virtual screen and Blenders, and for mypy. With 0, both use one process.
WORKERS ?= 2

.PHONY: run test check installer translations reference

run:
	packaging/set-up
	.venv/bin/meshwright $(ARGS)

# With no ARGS, the add-on's tests then run again on the oldest Blender that it supports.
test:
	packaging/set-up --dev
	.venv/bin/pytest --numprocesses=$(WORKERS) $(ARGS)
	$(if $(ARGS),,MESHWRIGHT_TEST_ENGINE_PYTHON=$(CURDIR)/.tools/oldest/bin/python .venv/bin/pytest --numprocesses=$(WORKERS) tests/addon)

check:
	packaging/set-up --dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy --num-workers=$(WORKERS)
	.venv/bin/lint-imports

installer:
	packaging/set-up --installer
	.venv/bin/python packaging/build_installer.py

# Collects new texts for translating, then compiles the translations.
translations:
	.venv/bin/pyside6-lupdate -tr-function-alias tr+=tr_later -extensions py -locations none -no-obsolete desktop -ts resources/translations/*.ts
	.venv/bin/pyside6-lrelease resources/translations/*.ts

# Lists the toolkits' operations in their manual.
reference:
	.venv/bin/python -m tests.support.toolkit_reference
