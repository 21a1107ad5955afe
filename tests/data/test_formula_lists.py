import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unrender import UnrenderError
from unrender.data.formula_lists import read_labels

TEXT = "é.png\ta+b\n2.png\t\\frac{x}{y}\n"
SAVED = {
    "plain.tsv": TEXT.encode(),
    "bom.tsv": TEXT.encode("utf-8-sig"),
    "wide.tsv": TEXT.encode("utf-16"),
    "latin.tsv": TEXT.encode("latin-1"),
    "windows.TSV": TEXT.replace("\n", "\r\n").encode(),
    "mac.tsv": TEXT.replace("\n", "\r").encode(),
    "loose.tsv": "\né.png \t $a+b$ \n\n2.png\t\\[\\frac{x}{y}\\]".encode(),
    "packed.tsv.xz": lzma.compress(TEXT.encode()),
    "packed.tsv.gz": gzip.compress(TEXT.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert read_labels(tmp_path / name) == [("é.png", "a+b"), ("2.png", r"\frac{x}{y}")]


@given(st.sampled_from(["a.txt", "a.tsv", "a.txt.xz", "a.txt.gz"]), st.binary(max_size=30))
def test_any_bytes_give_labels_or_our_error(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    try:
        labels = read_labels(tmp_path / name)
    except UnrenderError as error:
        assert name in str(error)
    else:
        assert not any("\n" in formula for _, formula in labels)
