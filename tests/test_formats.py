"""What the format rules match, and which fields they attach to."""

from collections import Counter

import catalogue
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_ppm
from spacy_ppm.errors import PPMError
from spacy_ppm.formats import Rule, attach_rules, find
from spacy_ppm.formats.builtin import RULES
from spacy_ppm.kb import Field
from spacy_ppm.registry import formats
from spacy_ppm.words import join, scan

# Each text, with what the rule must match in «guillemets».
MARKED = {
    "date": [
        "Ito, K. («2019a»). Tides, 12, 1990-1998.",
        "Lisbon, «June 12-15, 2017», and «Feb. 1995»",
        "«5. März 2018»; «12 juin 2010»; «3 de mayo de 2016»; «june 1994»; «2020 Mar 4»",
        "«2022-03-09», «27/11/2015», «2021年4月1日», «3rd of May»",
        "12 marbles, 31999, 555-2019",
    ],
    "pages": [
        "4(2), «pp. 12–19», «101 -- 118», «S. 17», «p.88», «pages 3ff»",
        "Ito, S. 1990. Step 12, 2022-03-09",
    ],
    "volume": ["«Vol. 41», «Bd.7», «12»(3), «9»:45-67", "Ito, V. 1990, 14 maps, Ivol 3"],
    "issue": ["12(«3»), 8 («1-2»), «no. 4», «n° 5», «Heft 2»", "(3) Ito, H. 1990, piano 4"],
    "url": [
        "See «https://example.org/a_(b)?c=1». («www.example.net/x»), «example.com»",
        "jo@example.com, e.g. this",
    ],
    "email": ["«E-mail: j.doe+x@mail.example.org». <«a@example.de»>", "邮箱«jo@example.cn»", "2@3"],
    "phone": [
        "«(212) 555-0142», «1-800-555-0187 ext. 12», «Tel. 55 50 12 34», «555-0123»",
        "«+44 (0)20 7946 0321»; «01 99 00 12 34»; «030/23125456»",
        "02139-4307, 01.02.2020, 12-19",
    ],
    "doi": ["«doi:10.5555/s1-0(7)9». «https://doi.org/10.1000/182», 10.5/3"],
    "isbn": ["«ISBN 978-1-23456-789-7», «0-12-345678-X», «9781234567897», 12345"],
    "price": ["«$1,250.50», «19,90 €», «EUR 300», «R$ 1.200,00», «1 200 kr», «4.99»", "12 eggs"],
    "zip": ["«02139», «30305-1742», 123456"],
    "postcode": ["«SW4 7AB», «K2P 1L4», «1017 CT», «D-80331», «01310-100», «00-950», «PLZ 8004»"],
    "fraction": ["«1 1/2» cups, «2½», «¾», 3, 1/2/2020"],
    "number": ["«1,5» l, «1½», «2»x«400»g, «1,234.5»"],
}


def matches(rule, text):
    return [text[start:end] for start, end in find(rule, text)]


def attached(columns, overrides=None):
    fields = {name: Field(Counter(values)) for name, values in columns.items()}
    names = {rule: name for name, rule in formats.get_all().items()}
    rules = attach_rules(fields, overrides or {})
    return {field: names.get(rule, rule.pattern) for field in rules for rule in rules[field]}


@pytest.mark.parametrize("name", RULES)
def test_matches(name):
    for marked in MARKED[name]:
        expected = [part.split("»")[0] for part in marked.split("«")[1:]]
        assert matches(RULES[name], marked.replace("«", "").replace("»", "")) == expected


@pytest.mark.parametrize("name", RULES)
def test_a_rule_matches_its_examples(name):
    rule = RULES[name]
    for example in rule.examples:
        forms = [example, *(f"{cue} {example}" for cue in rule.cues)]
        assert any(matches(rule, form) == [form] for form in forms), example


PIECES = [*"0129 -./,:()@+$½éxS", "pp", "vol", "May", "1998", "555", "www.", "10.1000/", ".org"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4))
def test_a_batch_gives_what_its_lines_do_and_cuts_no_word(texts):
    words = scan(texts)
    inside = {at for span in zip(words.starts + 1, words.ends, strict=True) for at in range(*span)}
    for rule in [*RULES.values(), Rule(r"\D+"), Rule(r"^\w|.$"), Rule(r"\d*")]:
        found = find(rule, join(texts))
        lines = zip(texts, words.text_starts, strict=False)
        assert found.tolist() == [s for text, at in lines for s in (find(rule, text) + at).tolist()]
        assert not inside.intersection(found.flat)


@pytest.mark.parametrize("run", ["1", "1-", ".", "a.", "(", "a@"])
def test_long_runs_hide_no_match(run):
    # In quadratic time, this would take minutes.
    for rule in RULES.values():
        example = rule.examples[-1]
        assert matches(rule, f"{run * 30_000} ; {example}")[-1] == example


def test_values_attach_a_rule_under_any_name():
    columns = {
        "a": ["1999", "May 2004"],
        "b": ["12-19", "301-322"],
        "c": ["(212) 555-0142", "415-555-0187"],
        "d": ["SW4 7AB", "M14 5TQ"],
        "e": ["$5", "$12.99"],
        "f": ["Elm Street", "5th Avenue"],
        "g": ["7", "120"],
    }
    assert attached(columns) == {
        "a": "date",
        "b": "pages",
        "c": "phone",
        "d": "postcode",
        "e": "price",
    }


def test_a_name_attaches_a_rule_unless_the_values_contradict_it():
    columns = {"Volume": ["3", "12"], "workPhoneNumber": ["5550 1234"], "Postal Code": []}
    assert attached(columns) == {
        "Volume": "volume",
        "workPhoneNumber": "phone",
        "Postal Code": "postcode",
    }
    assert attached({"date": ["Medjool", "Deglet Noor"], "issue": ["will not start"]}) == {}


def test_any_number_suits_a_field_only_if_no_other_holds_numbers():
    assert attached({"size": ["7", "120"], "colour": ["red"]}) == {"size": "number"}
    assert attached({"size": ["7", "120"], "age": ["31", "4"]}) == {}


def test_overrides_replace_remove_and_declare():
    columns = {"Year": ["1999"], "pages": ["12-19"]}
    overrides = {"year": "number", "pages": None, "sku": r"[A-Z]\d+", "absent": None}
    assert attached(columns, overrides) == {"Year": "number", "sku": r"[A-Z]\d+"}
    assert "absent" not in attach_rules({}, overrides)


def test_a_regex_keeps_its_flags_groups_and_word_edges():
    assert matches(Rule(r"(?i)(a|b)\1"), "AA ab bb aab aa\u0301") == ["AA", "bb"]
    assert matches(Rule("北京"), "在北京市") == ["北京"]


@pytest.mark.parametrize(
    "choice, message",
    [
        ("phnoe", "did you mean 'phone'"),
        ("E-Mail", "did you mean 'email'"),
        ("xyzzy", "one of .*date"),
        ("(", "not a valid regex"),
        (3, "as a string"),
    ],
)
def test_mistakes_are_named(choice, message):
    with pytest.raises(PPMError, match=message):
        attach_rules({}, {"contact": choice})


def test_a_registered_rule_attaches_itself(monkeypatch):
    rule = Rule(r"QX-\d{4}", names=["part"], cues="ref.")
    monkeypatch.setattr("catalogue.REGISTRY", dict(catalogue.REGISTRY))
    formats.register("part", func=rule)
    assert attached({"code": ["QX-0012", "QX-7731"]}) == {"code": "part"}
    assert matches(rule, "bolt, Ref. QX-0420") == ["Ref. QX-0420"]


def test_a_field_declared_by_a_rule_alone_is_found(method):
    nlp = spacy_ppm.from_kb({"city": ["Ashby"]}, method=method, formats={"contact": "email"})
    fields = nlp("Ashby, kim@lantern.org")._.ppm_record["fields"]
    assert fields == {"city": "Ashby", "contact": "kim@lantern.org"}
