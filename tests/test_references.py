"""Every bibliographic format gives the same fields."""

import json

import pytest

from spacy_ppm import PPMError
from spacy_ppm.files.kb import read_kb
from spacy_ppm.files.readers.latex import to_text

BIBTEX = r"""
% Kept by bo@example.org
@Article{a, author = {Zo{\"e} Quill and Bo Tarn and others}, title = {A 50% cut in {Moss}},
  journal = "Bog Studies", volume = 3, number = 2, pages = {12--19}, year = 1994, % checked
  abstract = {Long.}, note = {Publisher: Fen Press}}
@comment{Nothing here}
@InProceedings{a, author = "Ida Voss", title = {Ferns}, booktitle = {Proc. Peat}, year = 2001,
  editor = {Al Reyes}, publisher = {Fen Press}, address = {Ashby}}
@techreport(c, title = {Sedge}, institution = {Fen Lab}, number = {TR-7}, year = 1987)
"""
RIS = """\ufeffTY  - JOUR
AU  - Zoë Quill
AU  - Bo Tarn
TI  - A 50% cut
in Moss
JF  - Bog Studies
VL  - 3
IS  - 2
SP  - 12
EP  - 19
PY  - 1994///
N1  - Cited By :5
ER  -
TY  - CONF
A1  - Ida Voss
T1  - Ferns
T2  - Proc. Peat
A2  - Al Reyes
PB  - Fen Press
CY  - Ashby
Y1  - 2001

TY  - RPRT
TI  - Sedge
PB  - Fen Lab
SN  - TR-7
PY  - 1987
"""
CSL = [
    {
        "type": "article-journal",
        "author": [{"given": "Zoë", "family": "Quill"}, {"literal": "Bo Tarn"}],
        "title": "A 50% cut in <i>Moss</i>",
        "container-title": ["Bog Studies"],
        "volume": 3,
        "issue": "2",
        "page": "12–19",
        "issued": {"date-parts": [[1994]]},
    },
    {
        "type": "paper-conference",
        "author": [{"given": "Ida", "family": "Voss"}],
        "editor": [{"given": "Al", "family": "Reyes"}],
        "title": "Ferns",
        "container-title": "Proc. Peat",
        "publisher": "Fen Press",
        "publisher-place": "Ashby",
        "issued": {"raw": "2001"},
    },
    {
        "type": "report",
        "title": "Sedge",
        "publisher": "Fen Lab",
        "number": "TR-7",
        "issued": {"date-parts": [["1987"]]},
    },
]
ZOTERO = """\
Key,Item Type,Publication Year,Author,Title,Publication Title,Date,Pages,Issue,Volume,Publisher,\
Place,Editor,Number,Extra
K1,journalArticle,1994,Zoë Quill; Bo Tarn,A 50% cut in Moss,Bog Studies,1994-03,12-19,2,3,,,,,x: 1
K2,conferencePaper,2001,Ida Voss,Ferns,Proc. Peat,2001,,,,Fen Press,Ashby,Al Reyes,,
K3,report,1987,,Sedge,,1987,,,,Fen Lab,,,TR-7,
"""
EXPECTED = {
    "author": ["Zoë Quill", "Bo Tarn", "Ida Voss"],
    "title": ["A 50% cut in Moss", "Ferns", "Sedge"],
    "journal": ["Bog Studies"],
    "booktitle": ["Proc. Peat"],
    "editor": ["Al Reyes"],
    "volume": ["3"],
    "issue": ["2"],
    "pages": ["12-19"],
    "date": ["1994", "2001", "1987"],
    "publisher": ["Fen Press"],
    "location": ["Ashby"],
    "institution": ["Fen Lab"],
    "tech": ["Technical Report TR-7"],
}


@pytest.fixture
def read(tmp_path):
    def run(files, columns=None):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        (source,) = read_kb([tmp_path / name for name in files], columns)
        return source

    return run


def values(source):
    return {name: list(field.values) for name, field in source.fields.items()}


@pytest.mark.parametrize(
    "name, text",
    [("a.bib", BIBTEX), ("a.ris", RIS), ("a.json", json.dumps(CSL)), ("a.csv", ZOTERO)],
)
def test_one_set_of_fields(read, name, text):
    source = read({name: text})
    assert values(source) == EXPECTED
    assert (source.records, source.unreadable) == (3, 0)


@pytest.mark.parametrize("order", ["abc", "cba", "bca"])
def test_macros_and_crossrefs_across_files(read, order):
    texts = {
        "a": "@inproceedings{x, author = Both, crossref = {PEAT}, title = {Ferns}, month = mar}",
        "b": '@String{both = quill # " and {Tarn and Sons}"}\n'
        "@proceedings{peat, title = {Proc. Peat}, year = 2001}",
        "c": '@string{quill = "Zoe Quill"}',
    }
    source = read({f"{at}.bib": texts[name] for at, name in enumerate(order)})
    assert values(source) == {
        "author": ["Zoe Quill", "Tarn and Sons"],
        "title": ["Ferns"],
        "booktitle": ["Proc. Peat"],
        "date": ["March 2001"],
    }
    assert not source.notes


def test_macros_alone(read):
    with pytest.raises(PPMError, match="only @string macros"):
        read({"a.bib": '@string{jbs = "Bog Studies"}'})


def test_a_broken_entry_spoils_only_itself(read):
    source = read({"a.bib": "@book{a, title = {Open {brace}\n@book{b, title={Peat}, journal=jbs}"})
    assert values(source) == {"title": ["Peat"]}
    assert source.unreadable == 1
    assert "jbs" in source.notes[0]


def test_other_parts_are_left_out_unless_named(read):
    files = {"a.bib": "@book{a, title = {Peat}, doi = {10.1/a_b}}"}
    assert list(read(files).left_out) == ["doi"]
    assert values(read(files, "doi=doi")) == {"title": ["Peat"], "doi": ["10.1/a_b"]}


@pytest.mark.parametrize(
    "latex, text",
    [
        (r"Mart{\'\i}n, Fran\c{c}ois \v Cech", "Martín, François Čech"),
        (r"Gro{\ss}e \AA{}s, M\o ller, Erd\H{o}s", "Große Ås, Møller, Erdős"),
        (r"\emph{Bogs} \& {\bf Fens}~2, 5\%", "Bogs & Fens 2, 5%"),
        (r"An $\alpha$-stable {\LaTeX} for \$5", "An α-stable LaTeX for $5"),
        (r"See \url{http://example.org} \cite{x}", "See http://example.org"),
        (r"\input{notes} \frac", "notes"),
    ],
)
def test_latex(latex, text):
    assert to_text(latex) == text
