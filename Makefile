# For pytest, where each has its own virtual screen and Blenders, and for mypy. With 0, both use one process.
WORKERS ?= 2

.PHONY: run test check installer translations

run:
	packaging/set-up
	.venv/bin/meshwright $(ARGS)

test:
	packaging/set-up --dev
	.venv/bin/pytest --numprocesses=$(WORKERS) $(ARGS)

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
