import re
from collections import Counter

import pytest
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ppm.formats import attach_rules
from spacy_ppm.kb import Field
from spacy_ppm.records import Cleaner, confidence, read_record, split_records
from spacy_ppm.spans import NO_FIELD, Span, Spans
from spacy_ppm.words import scan


def field(*values, **more):
    return Field(Counter(values), **more)


FIELDS = {
    "author": field("Nora Quill", "Ibsen, Tam"),
    "editor": field("Pia Marsh"),
    "crew": field("Ola Brandt", "K. Ferro", repeats=0.5),
    "title": field("A theory of kites", "Kites and their strings"),
    "booktitle": field("Proceedings of Kite Days"),
    "journal": field("Kite Letters", "In Vitro Kites"),
    "pages": field("1-9"),
    "street": field("4 Elm Avenue", "9 Oak Cres."),
    "grade": field("A-", "B"),
    "cold": field("-4", "12"),
    "stars": field("3*", "4*"),
    "tags": field("red", "light wind", repeats=0.6),
    "x": field("thing"),
}
FIELDS |= {name: field() for name in ("phone", "email", "isbn", "issue")}
RULES = attach_rules(FIELDS, {})
LABELS = list(FIELDS)


@pytest.fixture(scope="module")
def cleaner():
    return Cleaner(FIELDS, RULES)


def parse(marked):
    """ "<title Kites>." is the text "Kites." with a title; "<- ...>" has no field."""
    text, spans = "", []
    for before, label, inside in re.findall(r"([^<]*)(?:<(\S+) ([^>]*)>)?", marked):
        text += before
        if label:
            name = label.lstrip("^")
            number = NO_FIELD if name == "-" else LABELS.index(name)
            spans.append(Span(len(text), len(text) + len(inside), number, 0.5, label[0] == "^"))
            text += inside
    return text, spans


def run(cleaner, marked, pinned=None):
    text, spans = parse(marked)
    pins = pinned and Spans.from_rows([parse(pinned)[1]])
    final = cleaner.widen([text], Spans.from_rows([spans]), pins)
    written = [text[span.start : span.end] for span in final.rows()[0] if span.field != NO_FIELD]
    return written, next(cleaner.records([text], final))


@pytest.mark.parametrize(
    ("marked", "written"),
    [
        ("$<x 35>, #<x 4>, <x 100>%, <x C>++, <x 3>*", ["$35", "#4", "100%", "C++", "3*"]),
        ("<x 12,50> € | $ <x 35> | .<x 5> | +<x 44 20>", ["12,50 €", "$ 35", ".5", "+44 20"]),
        ("<x 5> $<x 35>; <x a>+<x b>; <x flat>#<x 4>", ["5", "$35", "a", "b", "flat", "#4"]),
        ("(<x 310) 555-0101>, (<x 1994>).", ["(310) 555-0101", "1994"]),
        ("<x 12(3>):<pages 4-9>; <x Kites [2nd ed>.].", ["12(3)", "4-9", "Kites [2nd ed.]"]),
        ("<x one (two> <x three) four>", ["one (two", "three) four"]),
        ('"<title Why kites>?" <x The "best>", ', ["Why kites?", 'The "best"']),
        ("„<x Drachen“ heute>; «<x Cerfs» volants>", ["„Drachen“ heute", "«Cerfs» volants"]),
        ("<x 4>\" <x Munchin>' <x pump>", ['4"', "Munchin'", "pump"]),
        (
            "\"<title Kites of 1994>\" '<title The users' guide>'",
            ["Kites of 1994", "The users' guide"],
        ),
        ("<grade A>- -<cold 4> <stars 3> *", ["A-", "-4", "3 *"]),
        ("<x A>- -<x 4> <x 3> *", ["A", "4", "3"]),
        ("<x http://kite.example/a>/, <x b>/ ", ["http://kite.example/a/", "b"]),
        ("<author Quill, N>. <title Kites>. <pages 4>.", ["Quill, N.", "Kites", "4"]),
        ("<author N. Quill>. <title Kites in C>.", ["N. Quill", "Kites in C"]),
        ("<author Quill N, Ibsen T>. <x X>", ["Quill N, Ibsen T", "X"]),
        ("<author Quill et al>. <author Tam Ibsen Jr>.", ["Quill et al.", "Tam Ibsen Jr."]),
        (
            "<street 1 Ash Blvd>. <x West L.A>. <x Comput>., ",
            ["1 Ash Blvd.", "West L.A.", "Comput."],
        ),
        ("<street 1 Ash Ave>. <street 2 Ash Cres>.", ["1 Ash Ave.", "2 Ash Cres."]),
        ("<x Ringstr>. <x 4> <x Oude Kerkstr>.", ["Ringstr.", "4", "Oude Kerkstr."]),
        ("〒<x 100-0001> <x 港区>", ["100-0001", "港区"]),
        ("<street 1 Ash Avenue>.", ["1 Ash Avenue"]),
        ("<x 2> <x oz>. <x rum>.", ["2", "oz.", "rum"]),
        (
            "<x Kites>. <journal Phys. Rev>. <x nora@kite.co>.",
            ["Kites", "Phys. Rev.", "nora@kite.co"],
        ),
        ("<x 凧（新版>）、<x 𝒜 café>！", ["凧（新版）", "𝒜 café！"]),
    ],
)
def test_edges(cleaner, marked, written):
    assert run(cleaner, marked)[0] == written


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("<pages pp. 12-19>,", "12-19"),
        ("<street Bahnhofstr>. 4", "Bahnhofstr."),
        ("<pages pp12>", "12"),
        ("<pages 212 pages>", "212"),
        ("<pages P12>", "P12"),
        ("<pages p.14>", "14"),
        ("<pages S. 4-9>", "4-9"),
        ("<pages pp 4>", "4"),
        ("<pages 248p>.,", "248"),
        ("<issue n°20>", "20"),
        ("<issue No. #3>", "3"),
        ("<phone Tel.: (310) 555-0101>", "(310) 555-0101"),
        ("<phone tel +44 20 7946 0000 (mobile>)", "+44 20 7946 0000"),
        ("<isbn ISBN-13: 978-3-16>", "978-3-16"),
        ("<email E-mail: mail2@kite.example>", "mail2@kite.example"),
        ("<email mail.7@kite.example>", "mail.7@kite.example"),
        ("<pages pp>.", "pp."),
        ("<booktitle In Proc. X>,", "Proc. X"),
        ("<booktitle in: Kites (KD 94>)", "Kites (KD 94)"),
        ("<booktitle Inside Kites>", "Inside Kites"),
        ("<title In praise of kites>", "In praise of kites"),
        ("<journal In Vitro Kites>", "In Vitro Kites"),
        ("<editor In P. Marsh and O. Brandt (Eds>.),", ["P. Marsh", "O. Brandt"]),
        ("<editor edited by Pia Marsh>", ["Pia Marsh"]),
        ("<editor P. Marsh, editor>,", ["P. Marsh"]),
        ("<editor Pia Marsh (dir>.)", ["Pia Marsh"]),
        ("<editor Ed Marsh>", ["Ed Marsh"]),
        ("<editor Marsh, Ed>", ["Marsh, Ed"]),
        ("<crew O. Brandt, K. Ferro>", ["O. Brandt", "K. Ferro"]),
        (
            "<tags red, 1,5 m; blue (dark, matt) and tall>",
            ["red", "1,5 m", "blue (dark, matt)", "tall"],
        ),
        ("<x 1½> <x 1,5>", "1½; 1,5"),
        ("<tags red> <tags blue, red>", ["red", "blue", "red"]),
        ("<x Leeds, (York>", "Leeds, York"),
        ("<grade A>-", "A-"),
        ("<title An algo-\nrithm  for\r\nNavier-\nStokes>", "An algorithm for Navier-Stokes"),
        ("<title State-of-the-\nart X-\nrays, 12-\n19>", "State-of-the-art X-rays, 12-19"),
    ],
)
def test_values(cleaner, marked, value):
    assert list(run(cleaner, marked)[1]["fields"].values()) == [value]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Quill, N., Ibsen, T. A. and Lee, M.", "Quill, N.|Ibsen, T. A.|Lee, M."),
        ("Quill, N., Ibsen, J.-P., & van Lee, M.", "Quill, N.|Ibsen, J.-P.|van Lee, M."),
        ("N. Quill, T. Ibsen, and M. Lee", "N. Quill|T. Ibsen|M. Lee"),
        ("Nora Quill, Tam Ibsen", "Nora Quill|Tam Ibsen"),
        ("Quill, Nora May, Tam Ibsen, and Mo Lee", "Quill, Nora May|Tam Ibsen|Mo Lee"),
        ("Quill, Nora; de la Mar, Ana Sol", "Quill, Nora|de la Mar, Ana Sol"),
        ("Quill NM, De Mar A, Lee M, et al.", "Quill NM|De Mar A|Lee M|et al."),
        ("Quill Jr., N., Ibsen, T., III", "Quill Jr., N.|Ibsen, T., III"),
        ("N. Quill, Jr., T. Ibsen", "N. Quill, Jr.|T. Ibsen"),
        ("A. Mar y B. Sol", "A. Mar|B. Sol"),
        ("Ana Mar y Sol", "Ana Mar y Sol"),
        ("Quill and Ibsen", "Quill|Ibsen"),
        ("Office of Wind and Kite Affairs", "Office of Wind and Kite Affairs"),
        ("Quill, Ibsen and Lee", "Quill|Ibsen|Lee"),
        ("Di Wu, Kai Yu", "Di Wu|Kai Yu"),
        ("Mar Sol, Ana Luz; Lee, Mo", "Mar Sol, Ana Luz|Lee, Mo"),
        ("Mar Sol, Ana L., and Mo Lee", "Mar Sol, Ana L.|Mo Lee"),
        ("N. Quill,T. Ibsen,and M. Lee", "N. Quill|T. Ibsen|M. Lee"),
        ("N. Quill · T. Ibsen", "N. Quill|T. Ibsen"),
        ("Quill, N./Ibsen, T.", "Quill, N.|Ibsen, T."),
        ("U.S. Wind and Kite Board", "U.S. Wind and Kite Board"),
        ("王花，李空", "王花|李空"),
        ("山田花、森空", "山田花|森空"),
    ],
)
def test_names(cleaner, text, names):
    assert run(cleaner, f"<author {text}>")[1]["fields"]["author"] == names.split("|")


def test_a_large_kb_shows_where_in_is_a_cue():
    fields = {
        "series": field(*(f"Annual Meeting on Kites {n}" for n in range(200))),
        "work": field(
            *(f"{'A' if n % 9 == 0 else 'Plain'} Study of Kites {n}" for n in range(200))
        ),
    }
    spans = Spans.from_rows([[Span(0, 12, 0)], [Span(0, 12, 1)]])
    records = Cleaner(fields, {}).records(["In Kite Days"] * 2, spans)
    assert [r["fields"] for r in records] == [{"series": "Kite Days"}, {"work": "In Kite Days"}]


def test_rest_and_confidence(cleaner):
    _, record = run(cleaner, '[<- 12>] "<title Kites>". <- Sold at $4>, <pages 3>.')
    assert record["rest"] == "[12] Sold at $4"
    assert record["confidence"] == 0.5**2
    assert confidence([], []) == 1
    assert confidence([NO_FIELD], [1.0]) < 0.5


def test_pins_stay_and_their_values_are_clean(cleaner):
    written, record = run(
        cleaner,
        "(<x 1994). Old kite theory. pp. 4-9, and $5>%",
        pinned="<grade (1994).> <title Old kite theory.> <pages pp. 4-9,> and <- $>5%",
    )
    assert written == ["(1994).", "Old kite theory.", "pp. 4-9,", "and", "5%"]
    assert record["fields"] == {
        "grade": "1994",
        "title": "Old kite theory",
        "pages": "4-9",
        "x": "and; 5%",
    }
    assert run(cleaner, "$<x 35>%", pinned="$<x 35>%")[0] == ["35"]


def test_one_record_for_each_run(cleaner):
    text, spans = parse("[<^- 1>] <title Kites>, <pages 4>. [<^- 2>] <title Wind>.")
    bounds, texts, own = split_records([text, ""], Spans.from_rows([spans, []]))
    assert [[(text[b.start : b.end], b.score) for b in row] for row in bounds.rows()] == [
        [("[1] Kites, 4.", 0.125**0.5), ("[2] Wind.", 0.5)],
        [],
    ]
    assert [(r["fields"], r["rest"]) for r in cleaner.records(texts, own)] == [
        ({"title": "Kites", "pages": "4"}, "[1]"),
        ({"title": "Wind"}, "[2]"),
    ]


def test_edited_spans_are_read_as_they_are(cleaner):
    attrs = cleaner.attrs([0, NO_FIELD], [0.5, 0.5])
    assert attrs["scores"] == [0.5]
    spans = [(7, 12, "pages"), (0, 5, "new"), (0, 12, "all"), (3, 3, "empty"), (13, 16, "")]
    record = read_record("Kites, pp. 4 etc", spans, attrs)
    assert record["fields"] == {"new": "Kites", "all": "Kites, pp. 4", "pages": "4"}
    assert (record["rest"], record["confidence"]) == ("etc", 0.5)
    assert read_record("Kites", [(0, 5, "title")], {})["fields"] == {"title": "Kites"}


def test_state_survives_msgpack(cleaner):
    loaded = Cleaner.from_state(srsly.msgpack_loads(srsly.msgpack_dumps(cleaner.to_state())))
    marked = "<author Quill, N. and Lee, M>. <street 2 Ash Cres>. <pages pp. 4>"
    assert run(loaded, marked) == run(cleaner, marked)
    assert loaded.lists == ("author", "editor", "crew", "tags")


PIECES = [*"()[]\"'“”$%#*+-/.,;&\n\0 ", ", ", ". ", " and ", "et al", "In ", "pp", "Ed", "A", "7"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join), st.randoms()
)
def test_any_text(cleaner, text, rng):
    words, row = scan([text]), []
    for start, end in zip(words.starts.tolist(), words.ends.tolist(), strict=True):
        if row and rng.random() < 0.6:
            row[-1] = row[-1]._replace(end=end)
        else:
            row.append(Span(start, end, rng.randrange(NO_FIELD, len(LABELS)), 0.9))
    batch = cleaner.widen(["(a. $", text, "%) 5"], Spans.from_rows([[], row, []]))
    final = batch.rows()[1]
    assert final == cleaner.widen([text], Spans.from_rows([row])).rows()[0]
    edges = [0, *(edge for span in final for edge in span[:2]), len(text)]
    assert edges == sorted(edges)

    _, record, _ = cleaner.records(["(a. $", text, "%) 5"], batch)
    triples = [(s.start, s.end, LABELS[s.field]) for s in final if s.field != NO_FIELD]
    attrs = cleaner.attrs([s.field for s in final], [s.score for s in final])
    assert read_record(text, triples, attrs) == record
    assert set(record["fields"]) == {label for _, _, label in triples}
    for label, value in record["fields"].items():
        assert isinstance(value, list if label in cleaner.lists else str)
        assert value and all(value)
    left = "".join(text[s.start : s.end] for s in final if s.field == NO_FIELD)
    assert list(filter(str.isalnum, record["rest"])) == list(filter(str.isalnum, left))
