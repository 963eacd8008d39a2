"""Run as a program: a PDF file on standard input, and a line of JSON for each page on standard output.

PDFium unpacks a file's streams whatever their size, so only a process of its own can be held to a limit.
"""

import json
import math
import sys
from contextlib import closing
from ctypes import c_double
from itertools import pairwise
from typing import Any

import pypdfium2
import regex
from pypdfium2 import raw

_LONGEST_STAMP = 200
"""In characters. A page that is mostly a picture, and has no more text than this, is a scan."""
_WORD = regex.compile(r"[\p{L}\p{N}]{2,}")
_RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}][\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{M}]*"
_RUN = regex.compile(rf"(?:(?<word>{_RIGHT_TO_LEFT}) ?)+|(?:(?<word>\p{{Latin}}+) ?)+")
"""Words that run the same way."""


def main(memory: int, seconds: int) -> None:
    """Each line is a page's text, and whether it is a scan."""
    if sys.platform == "linux":
        import resource

        caps = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
        for kind, cap in caps.items():
            tighter = [held for held in resource.getrlimit(kind) if held != resource.RLIM_INFINITY]
            resource.setrlimit(kind, (min([cap, *tighter]),) * 2)
    with closing(pypdfium2.PdfDocument(sys.stdin.buffer.read())) as pdf:
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            sys.exit("it is an XFA form, which only Adobe's programs show; print it to PDF")
        pdf.init_forms()
        for number in range(len(pdf)):
            with closing(pdf[number]) as page:  # A form's values become the page's text once it is reloaded.
                flattened = raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS
            with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                text = _text(layer, flattened)
                print(json.dumps([text, _is_scan(page, text.strip())]))


def _text(layer: Any, flattened: bool) -> str:
    """Join a page's characters, with raised marks set apart and right-to-left words in reading order."""
    codes = (raw.FPDFText_GetUnicode(layer, number) for number in range(layer.count_chars()))
    characters = [chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes]
    for gap in regex.finditer(r"(?<=\S) (?=\S)", "".join(characters)) if flattened else ():
        (_, before, size), (_, after, _) = _place(layer, gap.start() - 1), _place(layer, gap.end())
        characters[gap.start()] = "\n" if abs(before - after) > size else " "  # Values come as one line.
    if regex.search(_RIGHT_TO_LEFT, "".join(characters)):
        _reorder(characters, layer)
    for word in _WORD.finditer("".join(characters)):
        first, last = (raw.FPDFText_GetTextObject(layer, end) for end in (word.start(), word.end() - 1))
        if bytes(first) == bytes(last):  # Nearly every word is drawn in one piece.
            continue
        places = [(*_place(layer, number)[1:], characters[number]) for number in range(*word.span())]
        for number, pair in enumerate(pairwise(places), word.start()):
            (low, size, _), (high, mark_size, mark) = sorted(pair)
            smaller = mark_size < 0.9 * size or (mark.isdigit() and mark_size <= size)
            characters[number] += " " * (smaller and 0.15 * size < high - low < 0.8 * size)
    # PDFium puts U+0002 or U+FFFE where it has taken out a hyphen and the line end after it.
    text = regex.sub("[\x02\ufffe]", "-\n", "".join(characters).replace("\r\n", "\n").replace("\0", ""))
    return text.encode("utf_16", "surrogatepass").decode("utf_16", "replace")


def _reorder(characters: list[str], layer: Any) -> None:
    """PDFium turns round some words of a right-to-left or mixed line, so their places on the page decide."""
    for run in _RUN.finditer("".join(characters)):
        leftward, words = regex.match(_RIGHT_TO_LEFT, run[0]) is not None, []
        for start, end in run.spans("word"):
            first, last = _place(layer, start)[0], _place(layer, end - 1)[0]
            words.append((first, "".join(characters[start:end][:: -1 if leftward and first < last else 1])))
        ordered = " ".join(word for _, word in sorted(words, reverse=leftward))
        characters[run.start() : run.start() + len(ordered)] = ordered


def _place(layer: Any, number: int) -> tuple[float, float, float]:
    """Measure a character's origin along its line and above it, however the text is turned, and its size."""
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(layer, number, x, y)
    raw.FPDFText_GetMatrix(layer, number, matrix)
    direction = complex(matrix.a, matrix.b) or 1
    origin = complex(x.value, y.value) * abs(direction) / direction
    return origin.real, origin.imag, raw.FPDFText_GetFontSize(layer, number) * math.hypot(matrix.c, matrix.d)


def _is_scan(page: Any, text: str) -> bool:
    if len(text) > _LONGEST_STAMP:
        return False
    boxes = [picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    recognised = raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes  # OCR lays unseen text over the picture.
    return 2 * area > math.prod(page.get_size()) and not recognised if text else bool(boxes)


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except pypdfium2.PdfiumError as error:
        sys.exit(str(error))
