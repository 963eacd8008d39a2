"""Work that outgrows one process: shards, local and Dask workers, resuming, and scanning a large corpus."""
