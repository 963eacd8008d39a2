"""Tokens and mentions to arrays."""
