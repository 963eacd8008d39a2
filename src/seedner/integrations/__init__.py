"""seedner inside other tools."""
