import csv
import json
import os
import stat
import zipfile

import pytest
from pybtex.database import parse_file
from python_calamine import CalamineWorkbook

from spacy_ppm.errors import PPMError
from spacy_ppm.files.atomic import atomic_file, atomic_folder, refuse_overwrite
from spacy_ppm.files.outputs import WRITERS, Columns, Row, terminal, write_rows, xlsx

ADDRESS = Columns(("city", "zip"))
REFERENCE = Columns(("author", "title", "journal", "date", "issue", "pages", "url", "shelf"))


def row(text, kept=None, **fields):
    return Row({"text": text, "fields": fields, "rest": "", "confidence": 0.5}, kept or {})


def sheets(path):
    if path.suffix == ".xlsx":
        book = CalamineWorkbook.from_path(path)
        return [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return [list(csv.reader(lines, delimiter="\t" if path.suffix == ".tsv" else ","))]


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx"])
def test_a_table_keeps_the_inputs_columns_under_their_names(tmp_path, extension):
    path = tmp_path / f"out.{extension}"
    columns = Columns(("city", "zip", "text"), kept=("City", "rest"))
    text = 'Köln,\t"02134"\nagain'
    write_rows([row(text, {"City": "old"}, city=["Köln", "Bonn"], zip="02134")], columns, path)
    [[header, cells]] = sheets(path)
    assert " ".join(header) == "City rest text ppm_city zip ppm_text ppm_rest confidence error"
    assert cells[:7] == ["old", "", text, "Köln; Bonn", "02134", "", ""]
    assert float(cells[7]) == 0.5


def test_only_a_csv_file_starts_with_the_mark_that_excel_needs(tmp_path, capsysbinary):
    write_rows([], ADDRESS, tmp_path / "out.csv")
    write_rows([], ADDRESS, to="csv")
    printed = capsysbinary.readouterr().out
    assert printed == b"text,city,zip,rest,confidence,error\r\n"
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbf" + printed


def test_a_csv_holds_no_formula_and_its_numbers_are_untouched(tmp_path):
    formulas = ["=1+1", "+1 (555) 0100", "-2+3", "@SUM(A1)", " =A1", "\t=A1"]
    harmless = ["-71.06", "+15550100", "-1e-5", "-", "a=b", ""]
    rows = [row("", {"=head": cell}) for cell in formulas + harmless]
    write_rows(rows, Columns((), kept=("=head",)), tmp_path / "out.csv")
    first_column = [cells[0] for cells in sheets(tmp_path / "out.csv")[0]]
    assert first_column == [f"'{cell}" for cell in ["=head", *formulas]] + harmless


def test_a_workbook_holds_text_as_it_is(tmp_path):
    texts = ["=1+1", "{=A1}", "https://example.org", "<r><t>x</t></r>", "<r>&</r>", "007"]
    write_rows(map(row, texts), ADDRESS, tmp_path / "out.xlsx")
    assert [cells[0] for cells in sheets(tmp_path / "out.xlsx")[0][1:]] == texts
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


def test_rows_past_a_sheets_limit_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 3)
    write_rows(map(row, "abcde"), ADDRESS, tmp_path / "out.xlsx")
    found = [[cells[0] for cells in sheet] for sheet in sheets(tmp_path / "out.xlsx")]
    assert found == [["text", "a", "b"], ["text", "c", "d"], ["text", "e"]]


def test_text_past_a_cells_limit_is_not_lost(tmp_path):
    text = "abc" * 25_000
    write_rows([row(text)], ADDRESS, tmp_path / "out.xlsx")
    cells = sheets(tmp_path / "out.xlsx")[0][1]
    assert "".join([cells[0], *cells[len(ADDRESS.header) :]]) == text


def test_jsonl_has_one_line_a_record_whatever_the_text(tmp_path):
    given = row("a\u2028b\x85c\n\ud83d é", {"city": {"n": 1}, "rest": "mine"}, city="é")
    write_rows([given], Columns(("city",), kept=("city", "rest")), tmp_path / "out.jsonl")
    [line] = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert json.loads(line) == {**given.record, "city": {"n": 1}, "rest": "mine", "ppm_rest": ""}


ARTICLE = row(
    "the } line",
    author=["Ada de Vries", "Okoro, B. T.", "Lund CM", "Tom Hale Jr.", "et al."],
    title="A 50% {cut & $x_1 \\input",
    journal="Journal of Moss",
    date="May 1994",
    issue="3",
    pages="12-19",
    url="https://example.org/a_b%20c",
    shelf="B7",
)


def test_bibtex_loads_back(tmp_path):
    write_rows([ARTICLE, row(""), ARTICLE], REFERENCE, tmp_path / "out.bib")
    first, empty, again = parse_file(tmp_path / "out.bib").entries.values()
    assert (first.type, empty.type, again.key) == ("article", "misc", "ref3")
    assert list(map(str, first.persons["author"])) == [
        "de Vries, Ada",
        "Okoro, B. T.",
        "Lund, CM",
        "Hale, Jr., Tom",
        "others",
    ]
    assert dict(first.fields) == {
        "title": r"A 50\% {\textbraceleft}cut \& \$x\_1 {\textbackslash}input",
        "journal": "Journal of Moss",
        "year": "1994",
        "month": "5",
        "number": "3",
        "pages": "12-19",
        "url": "https://example.org/a_b%20c",
        "shelf": "B7",
        "ppm_text": r"the {\textbraceright} line",
        "ppm_confidence": "0.5",
    }


def test_csl_json_loads_back(tmp_path):
    write_rows([ARTICLE, row("x", date="in press")], REFERENCE, tmp_path / "out.json")
    first, second = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert (first["id"], second["id"], first["type"]) == ("ref1", "ref2", "article-journal")
    assert first["author"][0] == {"family": "de Vries", "given": "Ada"}
    assert first["issued"] == {"date-parts": [[1994, 5]]}
    assert (first["container-title"], first["page"]) == ("Journal of Moss", "12-19")
    assert first["custom"] == {"shelf": "B7", "ppm_text": "the } line", "ppm_confidence": 0.5}
    assert second["issued"] == {"literal": "in press"}


def test_a_users_own_column_names_become_standard_ones(tmp_path):
    given = row("x", Authors="Ada Lund and Bo Okoro", Year="2001")
    write_rows([given], Columns(("Authors", "Year")), tmp_path / "out.bib")
    [entry] = parse_file(tmp_path / "out.bib").entries.values()
    assert (len(entry.persons["author"]), entry.fields["year"]) == (2, "2001")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("out.bib", "no author or title"), ("out.doc", "csv"), ("a/b.csv", "folder")],
)
def test_an_output_that_cannot_be_written_is_refused(tmp_path, name, cause):
    with pytest.raises(PPMError, match=cause):
        write_rows([row("x")], ADDRESS, tmp_path / name)
    assert not list(tmp_path.iterdir())


def shown(rows, width):
    writer = terminal.TerminalWriter(ADDRESS)
    writer.width = width
    return writer.render(rows).splitlines()


def test_the_terminal_gets_the_fullest_layout_that_fits():
    rows = [row("東京 100-0001", city="東京"), row("Lower Mossford\x1b[2J", city="Lower Mossford")]
    assert shown(rows, 80) == [
        "text                city            confidence",
        "------------------  --------------  ----------",
        "東京 100-0001       東京            0.5",
        "Lower Mossford\ufffd[2J  Lower Mossford  0.5",
    ]
    assert shown(rows, 30)[0] == "city            confidence"
    assert shown(rows, 20)[:3] == ["東京 100-0001", "  city        東京", "  confidence  0.5"]


def test_one_long_value_is_wrapped_and_not_cut():
    lines = shown([row("a", city="b")] * 20 + [row("a", city="word " * 10)], 40)
    assert max(map(len, lines)) <= 40
    assert lines[0].split() == ["text", "city", "confidence"]
    assert "".join(lines).count("word") == 10


@pytest.mark.parametrize("extension", WRITERS)
def test_a_failed_run_leaves_the_old_file_and_no_other(tmp_path, extension):
    def rows():
        yield from [ARTICLE] * 1500
        raise KeyboardInterrupt

    path = tmp_path / f"out.{extension}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_rows(rows(), REFERENCE, path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    private, link = tmp_path / "private.csv", tmp_path / "link.csv"
    private.touch(0o600)
    link.symlink_to(private)
    with atomic_file(link) as stream:
        stream.write(b"new")
    assert (private.read_text(), stat.S_IMODE(private.stat().st_mode)) == ("new", 0o600)


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "old").touch()
    with pytest.raises(OSError), atomic_folder(folder) as draft:
        (draft / "half").touch()
        raise OSError
    assert sorted(tmp_path.rglob("*")) == [folder, folder / "old"]
    with atomic_folder(folder) as draft:
        (draft / "new").touch()
    assert sorted(tmp_path.rglob("*")) == [folder, folder / "new"]


def test_an_input_is_known_under_any_name(tmp_path):
    source = tmp_path / "list.csv"
    source.touch()
    (tmp_path / "soft.csv").symlink_to(source)
    os.link(source, tmp_path / "hard.csv")
    for output in (source, tmp_path / "soft.csv", tmp_path / "hard.csv", tmp_path):
        with pytest.raises(PPMError, match="overwrite the input"):
            refuse_overwrite(output, ["citations", None, source])
    with pytest.raises(PPMError, match="overwrite the input"):
        refuse_overwrite(source, [tmp_path])
    refuse_overwrite(tmp_path / "new.csv", [source])
