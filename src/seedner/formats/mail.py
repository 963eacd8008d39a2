"""Mail: a saved message, a file of a maildir, or an mbox, with a document a message."""

import email.policy
import re
from collections.abc import Iterator
from typing import Any

import webencodings

from seedner.errors import some
from seedner.formats.html import page_text, visible_text
from seedner.formats.source import Source
from seedner.records import Document

_SEPARATOR = re.compile(rb"(?m)^From \S+ .*\d:\d\d.*\n")
_FIELDS = ("from", "to", "cc", "date")


def read(source: Source) -> Iterator[Document]:
    """The text is the subject and the body. Attachments that are not read are named at the end."""
    data = source.read().removeprefix(b"\xef\xbb\xbf").lstrip()
    is_mbox = _SEPARATOR.match(data) is not None
    messages = _SEPARATOR.split(data)[1:] if is_mbox or not data else [data]
    unread: list[str] = []
    for number, raw in enumerate(messages, 1):
        with source.parsing(f"mail, at message {number}"):
            message = parse(re.sub(rb"(?m)^>(>*From )", rb"\1", raw) if is_mbox else raw)
            if not message.keys():
                raise source.error("is not mail, since it has no headers; see --from")
            fields = {name: str(message[name]) for name in _FIELDS if name in message}
            text = "\n\n".join(filter(None, map(str.strip, texts(message, source, unread))))
        yield source.document({"text": text, **fields}, part=number if is_mbox else None)
    if unread:
        source.reading.skip(source.error(f"has attachments that were not read: {some(unread)}; save them"))


def parse(data: bytes) -> Any:
    return email.message_from_bytes(data, policy=email.policy.default)


def texts(part: Any, source: Source, unread: list[str]) -> Iterator[str]:
    """Yield what a mail program shows of a MIME part, and add the names of other attachments to `unread`."""
    kind = part.get_content_type()
    yield str(part.get("subject", ""))
    if part.is_multipart():
        # Alternatives say the same thing, and what is related to a page is its pictures and styles.
        body = kind in ("multipart/alternative", "multipart/related") and part.get_body(("html", "plain"))
        for inner in part.get_payload() if body in (False, None) else [body]:
            yield from texts(inner, source, unread)
    elif kind in ("text/plain", "text/html"):
        data, charset = part.get_payload(decode=True), webencodings.lookup(part.get_content_charset(""))
        if charset is None or part.get_content_charset() == "us-ascii":
            yield page_text(data, source) if kind == "text/html" else source.decode(data)
        else:
            text, _ = webencodings.decode(data, charset)
            yield visible_text(text, source) if kind == "text/html" else text
    elif not (kind.endswith("-signature") or (kind.startswith("image/") and not part.is_attachment())):
        unread.append(part.get_filename(kind))
