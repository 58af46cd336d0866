"""Exports and imports. All but `features` runs in a worker, on a copy, and may change what it likes."""
