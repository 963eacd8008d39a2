"""The files that people edit: views of the model and its decisions, and a way to add to those."""
