"""`seedner review`: a local page for answering questions and editing a model."""
