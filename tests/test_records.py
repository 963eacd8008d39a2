import numpy as np
import pytest

import seedner
from seedner import Document, Entity
from seedner.errors import InputError
from seedner.records import as_documents


def test_strings_records_and_documents_mix_and_a_string_is_never_a_path():
    items = iter([__file__, {"text": "b", "id": "x", "year": 1}, Document("c")])
    assert list(as_documents(items)) == [
        Document(__file__, 0),
        Document("b", "x", (), {"year": 1}),
        Document("c"),
    ]
    assert list(as_documents("one text")) == [Document("one text", 0)]


def test_a_record_round_trips():
    document = Document("a Norvale", 7, (Entity(2, 9, "Norvale", "ORG", 0.5, "Q1"),), {"year": 1})
    assert Document.from_record(document.to_record()) == document


def test_offsets_may_come_from_numpy_or_as_whole_floats():
    [span] = Document.from_record({"text": "abc", "spans": [{"start": np.int64(1), "end": 3.0}]}).spans
    assert (span, type(span.start), type(span.end)) == (Entity(1, 3, "bc", ""), int, int)


@pytest.mark.parametrize(
    "span",
    [
        {"start": 1, "end": 1},
        {"start": 0, "end": 9},
        {"start": False, "end": 2},
        [0, 1],
        {"start": 0.5, "end": 2},
    ],
)
def test_a_span_outside_its_text_is_refused(span):
    with pytest.raises(InputError, match=r"document 0.*needs whole numbers"):
        list(as_documents([{"text": "abc", "spans": [span]}]))


def test_a_span_whose_text_shows_that_its_offsets_are_off_is_refused():
    with pytest.raises(InputError, match="does not fit its offsets"):
        Document.from_record({"text": "🚚 Ada.", "spans": [{"start": 3, "end": 6, "text": "Ada"}]})


def test_what_is_not_text_is_refused(tmp_path):
    class Frame(list):
        columns = ("text",)

    for wrong, advice in [
        (tmp_path, "read_documents"),
        (b"x", "read_documents"),
        (Frame(["text"]), "data frame"),
    ]:
        with pytest.raises(InputError, match=advice):
            list(as_documents(wrong))


def test_every_public_name_resolves():
    assert all(getattr(seedner, name).__name__ == name for name in seedner.__all__)
    assert not hasattr(seedner, "missing")
