"""Emboot (Zupon et al. 2019) and its baselines: `emboot`, `epb`, `pmi` and `propagation`."""
