"""Patterns, spelling tests, the decision list, and rule induction."""
