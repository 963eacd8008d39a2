"""The driver, which takes documents and seeds to a model by any method."""
