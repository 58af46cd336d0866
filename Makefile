.PHONY: run test check

run:
	packaging/set-up
	.venv/bin/meshwright $(ARGS)

test:
	packaging/set-up --dev
	.venv/bin/pytest $(ARGS)

check:
	packaging/set-up --dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
