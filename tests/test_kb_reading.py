"""KBs from files, folders and Python objects."""

import csv
import json
import pickle
from collections import Counter

import pytest
import srsly
import xlsxwriter

from spacy_ppm import PPMError, kb
from spacy_ppm.files.kb import read_kb
from spacy_ppm.kb import Field, KnowledgeBase
from spacy_ppm.registry import readers

RECORDS = [
    {"author": ["Zoë Quill", "Bo Tarn"], "title": "Moss, mostly", "year": 1994, "zip": "02134"},
    {"author": ["Ida Voss"], "title": 'The "quiet" bog', "year": 2001},
    {"author": ["Bo Tarn"], "title": "Ferns", "year": 1994, "zip": "18512"},
    {"author": ["Al Reyes"], "title": "Peat", "year": 1987},
]
FIELDS = {
    "author": Field(Counter(["Zoë Quill", "Bo Tarn", "Ida Voss", "Bo Tarn", "Al Reyes"]), 1, 0.25),
    "title": Field(Counter(["Moss, mostly", 'The "quiet" bog', "Ferns", "Peat"])),
    "year": Field(Counter(["1994", "2001", "1994", "1987"])),
    "zip": Field(Counter(["02134", "18512"]), 0.5),
}


def fields(source, columns=None):
    return KnowledgeBase(tuple(read_kb(source, columns))).fields


def values(source, columns=None):
    return {name: list(field.values) for name, field in fields(source, columns).items()}


def grid(join="; ".join):
    return [list(FIELDS)] + [
        [join(r["author"]), r["title"], r["year"], r.get("zip", "")] for r in RECORDS
    ]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def test_records():
    assert fields(RECORDS) == fields(iter(RECORDS)) == FIELDS


@pytest.mark.parametrize(
    "name, text",
    [
        ("kb.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
        ("kb.json", "\n".join(map(json.dumps, RECORDS))),
        ("kb.json", json.dumps(RECORDS, indent=1)),
        ("KB.JSON", json.dumps({"count": 4, "items": RECORDS})),
        ("kb.json", json.dumps({f"r{i}": record for i, record in enumerate(RECORDS)})),
    ],
)
def test_json(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert fields(tmp_path / name) == FIELDS


@pytest.mark.parametrize("join", ["; ".join, "|".join, " and ".join, repr, json.dumps])
def test_a_cell_with_several_values(tmp_path, join):
    assert fields(write_csv(tmp_path / "kb.csv", grid(join))) == FIELDS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["My books, 2020"], []], [["My books", "", "", ""]]])
def test_csv_as_people_save_it(tmp_path, encoding, delimiter, above):
    rows = [*above, *grid()[:3], [], ["", "", "", ""], *grid()[3:]]
    assert fields(write_csv(tmp_path / "kb.csv", rows, encoding, delimiter=delimiter)) == FIELDS


def test_excels_unicode_text(tmp_path):
    assert fields(write_csv(tmp_path / "kb.txt", grid(), "utf-16", delimiter="\t")) == FIELDS


def test_a_workbook_with_a_cover_a_title_and_zip_codes_as_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "kb.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "About this file")
        sheet = book.add_worksheet()
        sheet.write(1, 1, "My books")
        padded = book.add_format({"num_format": "00000"})
        for at, row in enumerate(grid(), 3):
            sheet.write_row(at, 1, row)
            if row[3].isdigit():
                sheet.write(at, 4, int(row[3]), padded)
    (source,) = read_kb(tmp_path / "kb.xlsx")
    assert source.fields == FIELDS
    assert "'Cover'" in source.notes[-1]


def test_a_data_frame_and_the_csv_that_it_writes(tmp_path):
    frame = pytest.importorskip("pandas").DataFrame(
        {"city": list("ABCDE"), "year": [1994, None, 2001, 1994, 1987]}
    )
    frame.to_csv(tmp_path / "kb.csv")
    expected = {"city": list("ABCDE"), "year": ["1994", "2001", "1987"]}
    assert values(frame) == values(tmp_path / "kb.csv") == expected


def test_a_rare_semicolon_is_punctuation():
    titles = [f"Bogs, part {n}" for n in range(30)] + ["Moss; a life"]
    assert fields({"title": titles})["title"] == Field(Counter(titles), 0.8)


def test_placeholders_and_markup_are_no_values():
    cells = ["N/A", None, float("nan"), " ", "<i>Bog</i>  &amp; Fen", "R&D"]
    assert values([{"name": cell} for cell in cells]) == {"name": ["Bog & Fen", "R&D"]}


def test_nested_objects_become_columns():
    assert values([{"name": "Bo", "home": {"city": "Ashby"}}]) == {
        "name": ["Bo"],
        "home.city": ["Ashby"],
    }


def test_typed_bags_say_nothing_of_how_often_a_field_is_filled(tmp_path):
    bags = {"city": ["Ashby", "Dunmore", "Ashby"], "id": ["7"]}
    for name, lines in bags.items():
        (tmp_path / f"{name}.txt").write_text("\n\n".join(lines))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "README.txt").write_text("About these files")
    expected = {name: Field(Counter(lines), 0.8) for name, lines in bags.items()}
    assert fields(bags) == fields(tmp_path) == expected


def test_tagged_values_equal_records_of_one_field(tmp_path):
    (tmp_path / "kb.xml").write_text(
        "<kb>\n<name>Fish & Co</name>\n<name> A &amp; B </name>\n<city>Ashby</city>\n<city>Sal"
        "\n<name><![CDATA[<3]]></name></kb>"
    )
    (source,) = read_kb(tmp_path / "kb.xml")
    loose = [{"name": "Fish & Co"}, {"name": "A & B"}, {"city": "Ashby"}, {"name": "<3"}]
    assert source.fields == fields(loose)
    assert source.fields["city"].fill == 1 / 3
    assert source.unreadable == 1


def test_tagged_records(tmp_path):
    (tmp_path / "kb.txt").write_text("<r><a>x</a><a>y</a><n>1</n></r>\n<r><a>z</a></r>")
    assert fields(tmp_path / "kb.txt") == fields([{"a": ["x", "y"], "n": 1}, {"a": "z"}])


def test_unreadable_entries_are_counted(tmp_path):
    (tmp_path / "kb.jsonl").write_text('{"a": \n{"a": "x"}\n[1]\n{"a": "y"}\n{"a": "z"}')
    (source,) = read_kb(tmp_path / "kb.jsonl")
    assert (source.records, source.unreadable) == (3, 2)


def people():
    return [
        {
            "account": f"A{n * 31:06}",
            "No.": 1001 + n,
            "customerId": n * 7,
            "token": f"{n:08x}-aaaa-bbbb-cccc-123456789abc",
            "first_name": f"Bo{'x' * n}",
            "last_name": "Tarn",
            "number": n + 1,
            "phone": 5550100 + n,
            "year": 1990 + n,
            "email": f"bo{'x' * n}.tarn@example.org",
            "state": "VT",
            "line": f"Bo{'x' * n} Tarn, VT",
            "scan": f"C:\\scans\\{n}.pdf",
            "seen": f"2020-03-01T10:20:{n + 10}Z",
            "y": 44.123456 + n,
            "story": "Once upon a time. " * 20,
            "notes": f"Taken from batch {n} of the old system",
            "blank": "",
        }
        for n in range(12)
    ]


def test_columns_that_cannot_help_are_left_out_with_a_reason():
    (source,) = read_kb(people())
    assert " ".join(source.fields) == "first_name last_name number phone year email state"
    assert source.left_out == {
        **dict.fromkeys(["account", "No.", "customerId", "token"], "row ids"),
        "line": "repeats other columns",
        "scan": "file paths",
        "seen": "timestamps",
        "y": "coordinates",
        "story": "long text",
        "notes": "machine-made notes",
        "blank": "no text values",
    }


@pytest.mark.parametrize(
    "columns, expected",
    [
        ("STATE, customer id", "customer id,STATE"),
        (["name=first_name+last_name", "year"], "year,name"),
        ("first_name+last_name,-*", "first_name+last_name"),
        (
            {"name": ["first_name", "last_name"], "tel": "phone", "year": None, "email": None},
            "number,tel,state,name",
        ),
    ],
)
def test_choosing_columns(columns, expected):
    assert ",".join(fields(people(), columns)) == expected


def test_joined_values():
    rows = [{"first": "Bo", "last": "Tarn"}, {"first": "", "last": "Voss"}]
    assert values(rows, "name=first+last") == {"name": ["Bo Tarn", "Voss"]}


@pytest.mark.parametrize(
    "source, columns, message",
    [
        ("no-such.csv", None, "no file or folder 'no-such.csv', and the starter KBs are"),
        ([], None, "empty"),
        ({"city": []}, None, "empty"),
        (None, None, "A KB is a file"),
        ([{"id": 1}], None, r"pick some by name: id \(row ids\)"),
        (RECORDS, "titel", "no column 'titel': its columns are author, title"),
        (RECORDS, "a=", "Write the column"),
        ({f"field {n}": ["x"] for n in range(63)}, None, "the limit is 62"),
    ],
)
def test_mistakes(source, columns, message):
    with pytest.raises(PPMError, match=message):
        read_kb(source, columns)


def test_a_table_without_a_header(tmp_path):
    path = write_csv(tmp_path / "kb.csv", [["12 Elm St", "Ashby"], ["7 Mill Rd", "Salem"]])
    with pytest.raises(PPMError, match="no header"):
        read_kb(path)
    assert values(path, "city=column2,-*") == {"city": ["Ashby", "Salem"]}


def test_a_registered_reader(tmp_path):
    readers.register(".words", func=lambda path: ({"word": w} for w in path.read_text().split()))
    (tmp_path / "kb.words").write_text("moss fern")
    assert values(tmp_path / "kb.words") == {"word": ["moss", "fern"]}


@pytest.mark.parametrize(
    "name, stored, read",
    [
        ("ZIP code", [2134, 18512, 501], ["02134", "18512", "00501"]),
        ("postalCode", [2134.0, 18512.0], ["02134", "18512"]),
        ("PLZ", [8001, 3011], ["8001", "3011"]),
        ("postcode", ["8001", "01067"], ["8001", "01067"]),
        ("number", [2134, 18512], ["2134", "18512"]),
    ],
)
def test_zip_codes_stored_as_numbers_get_their_zeros_back(name, stored, read):
    assert values({name: stored}) == {name: read}


def test_fields_merge_by_name_whatever_its_case():
    merged = values([{"Post Code": ["02134"]}, {"post_code": ["18512"]}])
    assert merged == {"Post Code": ["02134", "18512"]}


def test_a_saved_kb_decodes_only_the_values_that_are_read(monkeypatch):
    original = KnowledgeBase((*read_kb(RECORDS), *read_kb({"Title": ["Half \ud83d a pair"]})))
    state = srsly.msgpack_loads(srsly.msgpack_dumps(original.to_state()))
    assert pickle.loads(pickle.dumps(KnowledgeBase.from_state(state))).fields == original.fields

    decoded, unpack = [], kb.sources._unpack
    monkeypatch.setattr(kb.sources, "_unpack", lambda data: decoded.append(data) or unpack(data))
    loaded = KnowledgeBase.from_state(state).fields
    assert loaded["zip"].fill == 0.5 and not decoded
    assert loaded["zip"].values == FIELDS["zip"].values and len(decoded) == 1
