"""Seed lists, from tables, mappings and plain files."""
