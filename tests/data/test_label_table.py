import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unrender.data.label_table import read_table
from unrender.errors import UnrenderError

LABELS = {"1.png": "f(x,y)", "b é.png": r"\frac{a;b}{2}", "3.png": "x|y"}
SAVED = {
    "plain": b'1.png,"f(x,y)"\nb \xc3\xa9.png,\\frac{a;b}{2}\n3.png,x|y\n',
    "no quotes": "file,latex\n1.png,f(x,y)\nb é.png,\\frac{a;b}{2}\n3.png,x|y".encode(),
    "no quotes or header": "1.png, f(x,y)\nb é.png, \\frac{a;b}{2}\n3.png, x|y".encode(),
    "European Excel": 'My formulas;;\r\n;;\r\nLaTeX;Bild;\r\nf(x,y);1.png;\r\n;;\r\n"\\frac{a;b}{2}";b é.png;\r\n'
    "x|y;3.png;\r\n".encode("cp1252"),
    "Unicode text": "1.png\t$f(x,y)$\r\n\r\nb é.png\t$$\\frac{a;b}{2}$$\r\n3.png\t\\[x|y\\]\r\n".encode("utf-16"),
    "row numbers": ',image,label,note\n1,C:\\crops\\1.PNG,"f(x,y)",ok\n2,./b e\u0301.png,\\frac{a;b}{2},\n'
    "3,crops/3.png,x|y,hm\n".encode("utf-8-sig"),
    "no suffixes": "id\tformula\n1\tf(x,y)\nb é\t\\frac{a;b}{2}\n3\tx|y\n".encode(),
    "JSON Lines": "\n\n".join(json.dumps({"source": k, "latex": v, "n": 0.5}) for k, v in LABELS.items()).encode(),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crops")
    for name in (*LABELS, "1.svg", "a/twin.png", "b/twin.png"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()

    def read(data):
        (folder / "labels.csv").write_bytes(data)
        rows, faults = read_table(folder / "labels.csv", folder)
        return {row.picture.name: row.label for row in rows}, dict(faults)

    return read


@pytest.mark.parametrize("how", SAVED)
def test_a_table_is_read_however_it_was_saved(read, how):
    assert read(SAVED[how]) == (LABELS, {})


@given(
    st.lists(st.text('x2,;|\t\n"\\{ ', max_size=8).map("y{}y".format), min_size=3, max_size=3),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_comes_back(read, labels, separator, quoting):
    file, table = io.StringIO(), dict(zip(LABELS, labels, strict=True))
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(table.items())
    assert read(file.getvalue().encode()) == (table, {})


@pytest.mark.parametrize("separator", ",;|\t")
def test_an_unquoted_label_keeps_its_blanks_and_a_quoted_one_may_follow_a_blank(read, separator):
    label = rf"\text{{if a{separator} then{separator}  b}}"
    data = f'1.png{separator} {label}\n3.png{separator} "{label}"'
    assert read(data.encode()) == ({"1.png": label, "3.png": label}, {})


def test_bad_rows_are_reported_by_line_and_the_rest_is_used(read):
    rows = [
        "name,latex",
        "gone.png,x",
        'b é.png,"x',
        "1.png,a",
        "3.png,",
        "1.png,b",
        "twin.png,c",
        ",d",
        'a/twin.png,"e"',
    ]
    labels, faults = read("\n".join(rows).encode())
    assert labels == {"1.png": "a", "twin.png": "e"}
    assert faults == {
        2: "there is no picture gone.png",
        3: "its quotes do not pair up",
        5: "it has no label",
        6: "1.png already has a label, on line 4",
        7: "2 pictures have the name twin.png",
        8: "it names no picture",
    }


def test_json_with_single_backslashes_is_not_misread(read):
    labels = {"1.png": r"\frac12", "3.png": r"\theta", "b é.png": r"\alpha", "a/twin.png": r"\\nu"}
    found, faults = read(
        "\n".join(f'{{"file": "{name}", "latex": "{text}"}}' for name, text in labels.items()).encode()
    )
    assert found == {"twin.png": r"\nu"}
    assert ["backslash" in faults[line] for line in (1, 2, 3)] == [True] * 3


@pytest.mark.parametrize(
    ("data", "cause"), [(b"1.png,x,y\n3.png,z,w", "give it the heading latex"), (b"x+y\n", "no row"), (b"", "no row")]
)
def test_an_unclear_table_is_refused(read, data, cause):
    with pytest.raises(UnrenderError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("table", "label"),
    [
        ("file,latex,note/1.png,f(x,y)=1,ok/3.png,z,ok", "f(x,y)=1"),
        ("file,latex,note/1.png,f(x,y)=1/3.png,z", "f(x,y)=1"),
        (r"file,latex,note/1.png,[0,1)\,a_{i,j},/3.png,z,", r"[0,1)\,a_{i,j}"),
        (r"file;latex;note/1.png;a\;b;ok/3.png;z;ok", r"a\;b"),
        (r"file,latex,note/1.png,\left(x\right.,odd (very)/3.png,z,ok", r"\left(x\right."),
        ('file,latex,note/1.png,"x",good, or not/3.png,z,ok', "x"),
        ("latex,file/z,3.png/a,b,1.png", "a,b"),
        ("latex,file/f(x,y),1.png/z,3.png", "f(x,y)"),
        ("file,latex/1.png,x,,/3.png,z,,", "x"),
        ("file,latex/1.png,x, ,/3.png,z", "x"),
        ("file,latex/1.png,x,/3.png,z", "x"),
        ("file,latex/1.png,a,b,,/3.png,z,,", "a,b"),
        ("file,latex,note/1.png,x,ok,/3.png,z,ok,", "x"),
        ("file,latex,/1.png,x,a note/3.png,z,", "x"),
        ("1.png,f(x,y)=1,/3.png,z", "f(x,y)=1,"),
        ('file,latex/1.png,"x,",,/3.png,z', "x,"),
        ('file,latex/"1.png","f(x","y)=1"/"3.png","z"', "f(x,y)=1"),
        ("file|latex/1.png||x|/3.png|z", "|x|"),
    ],
)
def test_a_label_has_its_own_separators_and_no_others(read, table, label):
    assert read(table.replace("/", "\n").encode()) == ({"1.png": label, "3.png": "z"}, {})


@pytest.mark.parametrize("row", ["1.png,x,y,ok", "1.png,x,y,", "1.png,f(x,y)=1,2,ok"])
def test_a_comma_that_may_be_the_labels_or_a_notes_is_not_guessed_at(read, row):
    labels, faults = read(f"file,latex,note\n{row}\n3.png,z,ok".encode())
    assert (labels, "put the label in quotes" in faults[2]) == ({"3.png": "z"}, True)
