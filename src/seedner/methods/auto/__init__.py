"""The default method. `pipeline` lists its stages."""
