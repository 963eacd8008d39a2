"""Files to and from documents, seeds and spans: one module a format."""
