"""Spans that outgrows one process: shards, local and Dask workers, and resuming."""
