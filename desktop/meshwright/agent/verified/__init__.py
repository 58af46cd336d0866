"""Verified mode: plan, execute, observe, review, and mend what failed."""
