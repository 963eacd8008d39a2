"""Arrays to scores. Nothing here reads text or files."""
