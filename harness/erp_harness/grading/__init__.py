"""Grades a trial. `plan.py` builds its checks, and `verdict.py` runs them."""
