"""Run as a program: a PDF file on standard input, and a line of JSON for each page on standard output.

PDFium unpacks a file's streams whatever their size, so only a process of its own can be held to a limit.
"""

import json
import sys
from contextlib import closing

import pypdfium2


def main(memory: int, seconds: int) -> None:
    """Each line is a page's text, and whether it has nothing but pictures."""
    if sys.platform == "linux":
        import resource

        caps = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
        for kind, cap in caps.items():
            tighter = [held for held in resource.getrlimit(kind) if held != resource.RLIM_INFINITY]
            resource.setrlimit(kind, (min([cap, *tighter]),) * 2)
    with closing(pypdfium2.PdfDocument(sys.stdin.buffer.read())) as pdf:
        for number in range(len(pdf)):
            with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                text = layer.get_text_range()
                pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                print(json.dumps([text, not text.strip() and any(True for _ in pictures)]))


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except pypdfium2.PdfiumError as error:
        sys.exit(str(error))
