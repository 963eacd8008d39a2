"""How large an input may be. Each limit is far above real use, and is there to refuse quickly what is not."""

DOCUMENT_CHARACTERS = 100_000_000
FILE_BYTES = 500_000_000
"""Of a file that is read whole, after decompression. JSONL, which is read a line at a time, may be larger."""
EXPANSION = 100
"""How many times its own size a compressed file may become, once it is past `FILE_BYTES`."""
MARKUP_BYTES = 200_000_000
"""Of HTML, Markdown and the XML inside a docx file, whose trees take many times that in memory."""
TABLE_CELLS = 50_000_000
NESTING = 100
"""Levels of JSON, YAML and Markdown. HTML may nest as deep as libxml2 allows, which is 2,048."""
NAME_CHARACTERS = 1_000
