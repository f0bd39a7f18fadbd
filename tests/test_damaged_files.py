"""Whatever a file holds, its reader gives a result or a plain error."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ppm import PPMError
from spacy_ppm.files import text
from spacy_ppm.files.examples import read_examples
from spacy_ppm.files.kb import read_kb
from spacy_ppm.files.lists import read_list

PIECES = {
    ".txt": ["1. ", "2. ", "[1] ", "[2] ", "- ", "•", "\t", "<a>", "</a>", "word " * 9],
    ".csv": ["text", ",", ";", "\t", '"', "sep=", "['", "']", "Item Type,Publication Title", "#"],
    ".xml": ["<a>", "</a>", "<b x='1'>", "</b>", "<", "&amp;", "&#99999999;", "<![CDATA[", "<!--"],
    ".ris": [
        "TY  - JOUR\n",
        "TY  - RPRT\n",
        "TY  -",
        "AU  - ",
        "PY  - ",
        "ER  -",
        "ZZ  - ",
        "UK  - ",
    ],
    ".bib": [
        *(
            "@book{a,",
            "@article{b,crossref={a}}",
            "@string{",
            "@preamble{",
            "@",
            "title=",
            "author=",
        ),
        *("month=", "{", "}", '"', "#", ",", "=", " and ", "\\", "\\'", "\\frac", "$", "%"),
    ],
    ".jsonl": ['{"text":"a"}\n', '{"text":', '"spans":', "[", "]", "{", "}", ",", "null", '"a"'],
}
COMMON = ["\n", "\n", "\r", " ", "a", "1", "é", "²", "\0", "\ufeff", "\x85"]
KEYS = ["text", "title", "author", "issued", "date-parts", "family", "type", "container-title"]
KEYS += ["spans", "start", "end", "label", "note", "month", ""]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
)
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


def read_every_way(path, content):
    path.write_bytes(content)
    with suppress(PPMError):
        for source in read_kb(path):
            for field in source.fields.values():
                assert 0 < field.fill <= 1 and 0 <= field.repeats <= 1
                assert all(value == value.strip() != "" for value in field.values)
    with suppress(PPMError):
        assert all(isinstance(row.text, str) for row in read_list(path))
    with suppress(PPMError):
        list(read_examples(path))


def workbook(*cells):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for place, value in (("A1", "text"), ("A2", "Ashby"), *cells):
            sheet.write(place, value)
    return file.getvalue()


@pytest.mark.parametrize("suffix", PIECES)
@quick
@given(data=st.data())
def test_jumbled_syntax(folder, suffix, data):
    pieces = data.draw(st.lists(st.sampled_from(PIECES[suffix] + COMMON), max_size=40))
    read_every_way(folder / f"a{suffix}", "".join(pieces).encode())


@quick
@given(value=JSON)
def test_any_json(folder, value):
    read_every_way(folder / "a.json", json.dumps(value).encode())


@quick
@given(suffix=st.sampled_from([*PIECES, ".xlsx", ".spacy"]), content=st.binary())
def test_any_bytes(folder, suffix, content):
    read_every_way(folder / f"a{suffix}", content)


@quick
@given(at=st.integers(0, 5000), junk=st.binary(max_size=3))
def test_a_damaged_workbook(folder, at, junk):
    whole = workbook()
    read_every_way(folder / "a.xlsx", whole[:at] + junk + whole[at + 3 :])


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.json", b"[" * 100 + b"]" * 100, "nested more than 64"),
        ("a.json", b"[" * 100_000, "nested more than 64"),
        ("a.json", b'[\n{"a": 1},\n', "at line 3"),
        ("a.csv", workbook(), "isn't text"),
        ("a.csv", "city\nAshby\nSalem\n".encode("utf-16-le"), "isn't text"),
        ("a.csv", b"a," * 30_000, "limit is 20,000"),
        ("a.xlsx", b"city\nAshby\n", "not a workbook"),
        ("a.xlsx", workbook(("XFD1048576", "stray")), "XFD1048576, past the limit"),
        ("a.docx", b"city", "give it one of these extensions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PPMError, match=message):
        read_kb(tmp_path / name)


@pytest.mark.parametrize(
    "name, content", [("a.bib", b"x" * 9000), ("a.xlsx", workbook())], ids="ab"
)
def test_the_limit_on_what_is_read_whole_counts_unpacked_bytes(
    tmp_path, monkeypatch, name, content
):
    monkeypatch.setattr(text, "MAX_WHOLE_FILE_BYTES", 8000)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PPMError, match="the limit for a file that is read whole"):
        read_kb(tmp_path / name)


def test_macros_that_double_one_another_are_refused(tmp_path):
    doubling = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(60))
    (tmp_path / "a.bib").write_text(f"@string{{m0 = {{x}}}}\n{doubling}@book{{a, title = m60}}")
    with pytest.raises(PPMError, match="macros expand to more than"):
        read_kb(tmp_path / "a.bib")


def test_no_entity_is_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("planted")
    doctype = f'<!DOCTYPE kb [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    (tmp_path / "a.xml").write_text(f"{doctype}<kb><city>&x;</city></kb>")
    assert list(read_kb(tmp_path / "a.xml")[0].fields["city"].values) == ["&x;"]

    with (
        zipfile.ZipFile(io.BytesIO(workbook())) as plain,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as changed,
    ):
        for name in plain.namelist():
            xml = plain.read(name).decode().replace("Ashby", "Ashby &x;")
            changed.writestr(name, xml.replace("?>", f"?>{doctype}", 1))
    with suppress(PPMError):
        assert "planted" not in str(read_kb(tmp_path / "a.xlsx"))
