"""The ways to learn: the default in `auto`, and each paper in a folder of its own."""
