"""The default method. `recipe` runs the steps: evidence, examples, labelling, teaching and listing."""

from seedner.methods.auto.recipe import learn

__all__ = ["learn"]
