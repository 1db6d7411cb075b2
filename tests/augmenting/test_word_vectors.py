import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith.augmenting.protection import Slot
from lexsmith.augmenting.word_vectors import read_vectors
from lexsmith.core.errors import InputError
from lexsmith.core.files import Source

VECTORS = {"idea": [1, 0, 0], "notion": [0.9, 0.1, 0], "café": [0.7, 0.7, 0], "road": [0, 0, 1]}
GLOVE = "".join(f"{word} {' '.join(map(str, numbers))}\n" for word, numbers in VECTORS.items()).encode()
ENTRIES = [word.encode() + b" " + np.array(numbers, "<f4").tobytes() for word, numbers in VECTORS.items()]
FILES = {
    "glove.txt": GLOVE,
    "windows.txt": b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b"\r\n") + b"\r\n",
    "word2vec.vec": b"4 3\n" + GLOVE.replace(b"\n", b" \n"),
    "google.bin": b"4 3\n" + b"\n".join(ENTRIES) + b"\n",
    "gensim.bin": b"4 3\n" + b"".join(ENTRIES),
    "packed.bin.gz": gzip.compress(b"4 3\n" + b"\n".join(ENTRIES)),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_neighbours(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    slot = Slot(0, 4, "idea")
    (suggestions,) = read_vectors(Source(tmp_path / name)).suggest(["idea"], [[slot]])
    assert [each.word for each in suggestions[slot]] == ["idea", "notion", "café"]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"text,label\na,b\n",
        b"some words here\nand more here\n",
        GLOVE + b"a 1\n",
        FILES["google.bin"][:-5],
    ],
)
def test_other_files_are_refused(content, tmp_path):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(InputError, match="not word vectors"):
        read_vectors(Source(tmp_path / "vectors"))


@given(st.sampled_from(list(FILES)), st.integers(0, 60), st.binary(max_size=6))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, place, junk):
    file = tmp_path_factory.mktemp("damaged") / name
    file.write_bytes(FILES[name][:place] + junk + FILES[name][place + 2 :])
    try:
        assert not read_vectors(Source(file)).knows(Slot(0, 6, "absent"))
    except InputError as error:
        assert name in str(error)
