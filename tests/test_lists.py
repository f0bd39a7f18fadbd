"""Lists, running text and labelled lines, as people save them."""

import io
import json
import sys
import textwrap
from itertools import islice

import pytest
import spacy
import xlsxwriter
from spacy.tokens import DocBin

from spacy_ppm import PPMError
from spacy_ppm.files import text
from spacy_ppm.files.examples import read_examples
from spacy_ppm.files.lists import Row, read_list
from spacy_ppm.limits import MAX_LINE_CHARS

REFERENCES = [
    "Zoë Quill and Bo Tarn. On the slow growth of moss in the bogs. Bog Studies, 3:12-19, 1994.",
    "Ida Voss. Ferns, and where to find them when it rains. In Proceedings of the Peat Club, 2001.",
    "Al Reyes. Sedge. Fen Press, 1987.",
    "Bo Tarn. A second look at what the first survey of the marshes missed. Fen Lab, Ashby, 1999.",
]
ADDRESSES = ["12 Elm St, Köln", "7 Mill Rd, Ashby, VT 05001", "300 Oak Ave Dunmore"]


@pytest.fixture
def save(tmp_path):
    def run(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding, "surrogateescape"))
        return tmp_path / name

    return run


def texts(path, column=None):
    return [row.text for row in read_list(path, column)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \r\n\r\n"])
def test_encodings_and_line_ends(save, encoding, end):
    lines = ["½–¾ °F", *ADDRESSES]
    assert texts(save("a.txt", end.join(lines), encoding)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_long_after_the_start(save, encoding):
    assert texts(save("a.txt", "7 Mill Rd\n" * 60_000 + "Köln", encoding))[-1] == "Köln"


@pytest.mark.parametrize(
    "encoding, line",
    [("cp1251", "ул. Лесная 7, Тверь"), ("cp1253", "Ερμού 7, Πάτρα"), ("cp1255", "הרצל 7, חיפה")],
)
def test_another_alphabets_encoding_does_not_pass_for_western(save, encoding, line):
    with pytest.raises(PPMError, match="save it as UTF-8"):
        texts(save("a.txt", f"7 Mill Rd\n{line}", encoding))


def test_western_words_with_many_accents(save):
    lines = ["Hämeenpää 7, Þórðarhöfði", "créée à São João"]
    assert texts(save("a.txt", "\n".join(lines), "cp1252")) == lines


@pytest.mark.parametrize("start", ["%PDF-1.4\n", "{\\rtf1\\ansi "])
def test_a_document_is_no_list(save, start):
    with pytest.raises(PPMError, match="save it as plain text"):
        texts(save("a.txt", f"{start}7 Mill Rd"))


def test_a_damaged_byte_spoils_only_its_line(save):
    assert texts(save("a.txt", "Köln\0\nx\udcffy\nZoë")) == ["Köln\0", "x\ufffdy", "Zoë"]


@pytest.mark.parametrize("marker", ["- ", "• ", "  * ", "{}. ", "[{}] ", "({}) ", "{}) ", "{}\t"])
def test_bullets_and_numbering(save, marker):
    path = save("a.txt", "\n".join(marker.format(n) + a for n, a in enumerate(ADDRESSES, 1)))
    assert texts(path) == ADDRESSES
    assert list(read_list(path))[2].columns == ({"item": "3"} if "{}" in marker else {})


@pytest.mark.parametrize(
    "lines",
    [
        ["1 cup flour", "2 eggs", "3 figs"],
        ["1.5 cups flour", "2.5 dl milk", "-5 °C"],
        ["1. FC Ashby", "1. FC Dunmore", "Salem United"],
        ["Dough", "2 cups flour", "1 egg", "", "Filling", "3 figs", "1 cup sugar"],
        [*ADDRESSES, "", *ADDRESSES],
        [*REFERENCES[:2], "", *REFERENCES[2:], "", REFERENCES[0]],
    ],
)
def test_lines_that_only_look_numbered_or_wrapped(save, lines):
    assert texts(save("a.txt", "\n".join(lines))) == list(filter(None, lines))


@pytest.mark.parametrize("width", [40, 60, 80])
@pytest.mark.parametrize(
    "first, others, gap",
    [("", "", "\n\n"), ("", "    ", "\n"), ("{}. ", "", "\n"), ("- ", "  ", "\n")],
)
def test_wrapped_items(save, width, first, others, gap):
    items = [
        textwrap.fill(first.format(n) + reference, width, subsequent_indent=others)
        for n, reference in enumerate(REFERENCES, 1)
    ]
    assert texts(save("a.txt", gap.join(items))) == REFERENCES


def test_a_long_link_does_not_hide_the_margin(save):
    items = [f"Al Reyes. https://fen.example/{'rushes/' * 12} Seen in May.", *REFERENCES * 3]
    wrapped = (textwrap.fill(item, 50, break_long_words=False) for item in items)
    assert texts(save("a.txt", "\n\n".join(wrapped))) == items


def test_groups_of_whole_lines_of_much_the_same_length(save):
    streets = ["Old Mill Road", "Elm Way", "North Harbour View Boulevard", "Lower Pier Lane"]
    lines = [f"{n} {streets[n % 4]}, Ashby, VT 05001" for n in [2, 6, 1, 10, 14, 18, 2, 5, 6] * 4]
    groups = ("\n".join(lines[at : at + 2]) for at in range(0, len(lines), 2))
    assert texts(save("a.txt", "\n\n".join(groups))) == lines


def test_items_broken_by_hand(save):
    path = save("a.txt", "Bo Tarn\n7 Mill Rd\nAshby 05001\n\nIda Voss\n9 Pier Ln\nSalem 01970\n")
    assert texts(path) == ["Bo Tarn 7 Mill Rd Ashby 05001", "Ida Voss 9 Pier Ln Salem 01970"]


def test_standard_input_is_read_as_it_comes(monkeypatch):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = (b"Ashby,1\n" * len(buffer))[: len(buffer)]
            return len(buffer)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless())))
    assert {row.text for row in islice(read_list("-"), 5000)} == {"Ashby,1"}


def test_a_column_keeps_the_others_and_its_empty_cells(save):
    rows = read_list(save("a.csv", "Sales\n\nzip;Line;city\n02134;a b;X\n;;\n7;;Y\n"), "line")
    assert (rows.header, rows.column) == (["zip", "city"], "Line")
    assert list(rows) == [
        Row("a b", {"zip": "02134", "city": "X"}),
        Row("", {"zip": "7", "city": "Y"}),
    ]


@pytest.mark.parametrize("above", ["", "address\n", "Our customers\n\naddress\n"])
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_single_column_with_commas(save, above, quote):
    body = "\n".join(quote + line + quote for line in ADDRESSES)
    assert texts(save("a.csv", above + body)) == ADDRESSES


def test_a_stray_quote_swallows_no_rows(save):
    path = save("a.csv", 'n,text\n1,"Moss" and fern\n2,"open\n3,plain\n4,"two\nlines"\n')
    assert texts(path) == ['"Moss" and fern', '"open', "plain", "two\nlines"]


def test_columns_of_one_name_are_both_kept(save):
    assert read_list(save("a.csv", "text,note,note\na,b,c")).header == ["note", "note (2)"]


def test_which_column_is_never_guessed(save):
    path = save("a.csv", "home,work\n12 Elm St,7 Mill Rd\n")
    with pytest.raises(PPMError, match="which column .* home, work"):
        read_list(path)
    with pytest.raises(PPMError, match="no column 'hom'"):
        read_list(path, "hom")


def test_jsonl_keeps_late_columns_and_reports_a_bad_line_in_its_row(save):
    rows = read_list(save("a.jsonl", '{"text": "a"}\n{"text": \n{"text": 7, "n": [1]}\n'))
    assert rows.header == ["n"]
    first, bad, last = rows
    assert (first, last) == (Row("a", {}), Row("7", {"n": [1]}))
    assert bad.text == '{"text": ' and "JSON" in bad.problem


def test_sheets_with_one_header_are_one_list(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for line in ADDRESSES:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["text", "year"])
            sheet.write_row(1, 0, [line, 1994])
    assert list(read_list(tmp_path / "a.xlsx")) == [Row(a, {"year": "1994"}) for a in ADDRESSES]


@pytest.mark.parametrize("name, header", [("a.txt", ""), ("a.csv", "text\n")])
def test_a_line_past_the_limit_is_passed_on(save, name, header):
    lines = ["1 a", "x" * (2 * MAX_LINE_CHARS), "2 b"]
    assert texts(save(name, header + "\n".join(lines))) == lines


def test_running_text_comes_in_pieces_and_unchanged(save):
    content = "日本語" * 200_000 + "\r\n"
    pieces = list(text.read_pieces(save("a.txt", content, "utf-8-sig")))
    assert "".join(pieces) == content
    assert max(map(len, pieces)) < len(content) / 2


def test_docbin_as_a_list_and_as_examples(tmp_path):
    doc = spacy.blank("en")("7 Mill Rd Ashby")
    doc.spans["ppm"] = [doc.char_span(10, 15, "city")]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert texts(tmp_path / "a.spacy") == [doc.text]
    assert list(read_examples(tmp_path / "a.spacy")) == [
        {"text": doc.text, "spans": [{"start": 10, "end": 15, "label": "city"}]}
    ]


def test_a_docbin_keeps_its_records(tmp_path):
    doc = spacy.blank("en")("Ashby Fen")
    doc.spans["ppm_records"] = [doc[:1], doc[1:]]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    [example] = read_examples(tmp_path / "a.spacy")
    assert example["records"] == [{"start": 0, "end": 5}, {"start": 6, "end": 9}]


@pytest.mark.parametrize("count", [1, 2])
def test_examples(save, count):
    example = {"text": "Ashby", "spans": [{"start": 0, "end": 5, "label": "city"}]}
    path = save("a.jsonl", f"{json.dumps(example)}\n" * count)
    assert list(read_examples(path)) == [example] * count


@pytest.mark.parametrize(
    "edges, message",
    [([(0, 9)], "outside"), ([(0, 3), (2, 5)], "overlaps"), ([("0", 5)], "must have the form")],
)
def test_bad_examples(save, edges, message):
    spans = [{"start": start, "end": end, "label": "city"} for start, end in edges]
    with pytest.raises(PPMError, match=f"Example 1 .*{message}"):
        list(read_examples(save("a.jsonl", json.dumps({"text": "Ashby", "spans": spans}))))
