import bz2

import numpy as np
import pytest

from seedner.errors import InputError
from seedner.methods.emboot.word_vectors import embed_phrases, read_vectors

GLOVE = "new 1 0\nYork 0 2 \nyork 9 9\n. . . 5 5\n, 4 4\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("glove.txt", GLOVE.encode()),
        ("w2v.txt", f"5 2\r\n{GLOVE}".encode()),
        ("deps.bz2", bz2.compress(GLOVE.encode())),
    ],
)
def test_a_phrase_is_the_mean_of_its_words(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    vectors = read_vectors(str(tmp_path / name), ["New"])
    found = embed_phrases(vectors, ["New York", "York,", ",", "Paris", "."])
    np.testing.assert_array_equal(found, [[0.5, 1], [0, 2], [4, 4], [0, 0], [0, 0]])


def test_of_a_long_file_only_common_and_needed_words_are_kept(tmp_path):
    (tmp_path / "v").write_text("".join(f"w{n} {n} 1\n" for n in range(21_000)))
    found = read_vectors(str(tmp_path / "v"), ["w20900"]).embed(["w5", "w20900", "w20901"])
    assert found[:, 0].tolist() == [5, 20900, 0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"new 1 0\nyork 1\n", "line 2"),
        (b"new 1 nan\n", "line 1"),
        (b"1 2\nnew \x00\x00\x80?\x00\x00\x00\x00", "line 2.*text format"),
        (b"neu 1 0\n", "no word of the documents"),
        (None, "cannot read"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, data, message):
    if data:
        (tmp_path / "v").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_vectors(str(tmp_path / "v"), ["new"])
