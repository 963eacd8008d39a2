from email.message import EmailMessage

import pytest

from seedner import read_documents

BODY = "Please send the revised price list, and the terms that we spoke of, to Harrowfen Mills in Malmö."


def message(body=BODY, **options):
    made = EmailMessage()
    made["From"], made["Subject"] = "Åsa <asa@example.com>", "Köln"
    made.set_content(body, **options)
    return made


@pytest.mark.parametrize("name", ["a.eml", "cur/1772528400", "cur/1772528400.M1P2.host"])
@pytest.mark.parametrize(
    "options",
    [{"cte": "quoted-printable"}, {"cte": "base64", "charset": "latin1"}, {"subtype": "html"}],
    ids=str,
)
def test_a_message_is_decoded(put, name, options):
    [document] = read_documents(put(name, bytes(message(**options))))
    assert (document.text, document.fields["from"]) == (f"Köln\n\n{BODY}", "Åsa <asa@example.com>")


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_an_mbox_has_a_document_a_message(put, name):
    start = "From asa@example.com Tue Mar  3 09:00:00 2026\nFrom: asa@example.com\n"
    content = f"{start}\n>From Lima\n\n{start}Content-Type: text/plain; charset=ks_c_5601-1987\n\n서울\n"
    documents = read_documents(put(name, content, "cp949"))
    assert not list(read_documents(put("empty.mbox", "")))
    assert [(d.id, d.text) for d in documents] == [(f"{name}:1", "From Lima"), (f"{name}:2", "서울")]


def test_alternatives_are_read_once_and_attachments_are_named(put):
    made = message("Lima")
    made.add_alternative("<b>Lima</b>", subtype="html")
    made.add_attachment(message("Oslo"))
    made.add_attachment(b"", "image", "png", disposition="inline", filename="logo.png")
    made.add_attachment(b"%PDF", "application", "pdf", filename="terms.pdf")
    problems = []
    [document] = read_documents(put("a.eml", bytes(made)), skip=problems.append)
    assert document.text.split() == ["Köln", "Lima", "Köln", "Oslo"]
    assert "not read: terms.pdf;" in str(problems[0])
