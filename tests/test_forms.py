"""`ppm_form_filler`, through spaCy."""

import json
import pickle
import random
import shutil

import numpy as np
import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_ppm import PPMError, from_kb
from spacy_ppm.forms.values import to_control
from spacy_ppm.limits import MAX_LINE_CHARS
from spacy_ppm.models.forms.tokens import keys_of
from spacy_ppm.scoring.forms import score_fillings

CAR = """<form>
<label>Model <input name=model></label>
<label>Fuel <select name=fuel><option value="">-<option value=d>Diesel<option value=e>Electric
  <option value=x>Other</select></label>
<label>Size <select name=size><option value="">-<option>S<option>M<option>L</select></label>
<label>Has a tow bar <select name=tow><option value="">-<option value=1>Yes<option value=0>No
  </select></label>
<label><input type=checkbox name=roof value=y> Sunroof</label>
<label><input type=checkbox name=nav value=y> Navigation available</label>
<label>Code <select name=code multiple><option>C<option>C++<option>C#</select></label>
</form>"""
CARS = [{"model": model, "fuel": "d", "roof": "y"} for model in ("Vela", "Vela Sport", "Korrin")]


@pytest.fixture(scope="module")
def car_form(tmp_path_factory):
    path = tmp_path_factory.mktemp("forms") / "car.html"
    path.write_text(CAR)
    return path


@pytest.fixture(scope="module")
def cars(car_form):
    return from_kb(CARS, "ppm_form_filler", form=car_form)


@pytest.fixture(scope="module", params=["joint", "published"])
def bikes(request, assets):
    kb, form = assets / "submissions.csv", assets / "form.html"
    return from_kb(kb, "ppm_form_filler", form=form, method=request.param)


@pytest.fixture(scope="module")
def ads(assets):
    return [json.loads(row) for row in (assets / "ads.gold.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def talks():
    """Submissions, and announcements whose speakers are new and whose senders are no speakers."""
    draw = random.Random(0)
    parts = ["ka", "lo", "mi", "ren", "tor", "vel", "sa", "dun", "bri", "cor", "fen", "gal"]

    def name():
        return " ".join("".join(draw.choices(parts, k=3)).title() for _ in range(2))

    senders, speakers = [name() for _ in range(4)], [name() for _ in range(120)]
    texts = [
        f"From: {draw.choice(senders)}\nThis week we hear {speaker} on a topic of their choice."
        for speaker in speakers
    ]
    return [{"speaker": name()} for _ in range(60)], texts, speakers


def filled(nlp, texts, **options):
    return [
        (
            doc._.ppm_form,
            [(s.start_char, s.label_) for s in doc.spans["ppm"]],
            doc.spans["ppm"].attrs,
        )
        for doc in nlp.pipe(texts, **options)
    ]


def test_fills_the_example_form(assets, ads):
    nlp = from_kb(assets / "submissions.csv", "ppm_form_filler", form=assets / "form.html")
    texts, right = [ad["text"] for ad in ads], [ad["form"] for ad in ads]
    for docs in nlp.pipe(texts), map(nlp, texts):
        assert (
            score_fillings(zip(right, (d._.ppm_form for d in docs), strict=True))["form_acc"] == 1
        )


def test_matches_labels_and_returns_values_with_their_evidence(bikes):
    doc = bikes("a Halden mountain bike in steel, with a rack")
    wanted = {"make": "Halden", "type": "mtb", "frame": "st", "extras": ["rack"]}
    assert doc._.ppm_form == wanted
    spans = doc.spans["ppm"]
    assert [span.text for span in spans] == ["Halden", "mountain bike", "steel", "rack"]
    assert [span.label_ for span in spans] == list(wanted)
    assert len(spans.attrs["scores"]) == 4


def test_both_methods_heed_a_denial(bikes):
    assert bikes("no receipt, no lock, but lights")._.ppm_form == {"extras": ["lights"]}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("It has a sunroof.", {"roof": "y"}),
        ("No sunroof.", {}),
        ("It doesn't come with a sunroof.", {}),
        ("No rust, sunroof, navigation.", {"roof": "y", "nav": "y"}),
        ("No tow bar, sunroof or navigation.", {"tow": "0"}),
        ("No sunroof but navigation.", {"nav": "y"}),
        ("Sunroof and no rust.", {"roof": "y"}),
        ("Not only a sunroof!", {"roof": "y"}),
        ("The sunroof is not included.", {}),
        ("Sunroof: no Navigation: yes", {"nav": "y"}),
        ("Extras: no sunroof", {}),
        ("Leider ohne Sunroof", {}),
        ("Atenção no sunroof", {"roof": "y"}),
        ("With tow bar.", {"tow": "1"}),
        ("Not diesel, it's electric.", {"fuel": "e"}),
        ("It's like any other car, I'm told.", {}),
        ("Size M", {"size": "M"}),
        ("Written in C++ and C#.", {"code": ["C++", "C#"]}),
        ("a VELA SPORT!", {"model": "VELA SPORT"}),
        ("Model: Ondara\nRuns well", {"model": "Ondara"}),
        ("Nothing of the kind is said here.", {}),
    ],
)
def test_enters_what_the_text_states_and_nothing_else(cars, text, wanted):
    assert cars(text)._.ppm_form == wanted


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("$4,500", "number", "4500"),
        ("1.250,50 €", "number", "1250.50"),
        ("0.125", "number", "0.125"),
        ("02134", "digits", "02134"),
        ("$12,000", "digits", "12000"),
        ("March 5th, 2024", "date", "2024-03-05"),
        ("5. März 2024", "date", "2024-03-05"),
        ("5 de marzo de 2024", "date", "2024-03-05"),
        ("01.02.2024", "date", "2024-02-01"),
        ("2024-01-02", "date", "2024-01-02"),
        ("13/02/2024", "date", "2024-02-13"),
        ("01/02/2024", "date", ""),
        ("5 March", "date", ""),
        ("3.30 pm", "time", "15:30"),
        ("two\n lines", "text", "two lines"),
    ],
)
def test_a_value_takes_the_shape_that_its_control_needs(text, kind, value):
    assert to_control(text, kind) == value


def test_without_a_form_each_column_is_a_text_box():
    rows = [
        {"town": "Elmsby", "tags": ["quiet", "sunny"], "garden": "yes"},
        {"town": "北港", "tags": ["central", "quiet"], "garden": "no"},
    ]
    nlp = from_kb(rows, "ppm_form_filler")
    doc = nlp("A sunny, central flat in Elmsby with no garden")
    assert doc._.ppm_form == {"town": "Elmsby", "tags": ["sunny", "central"], "garden": "no"}
    assert nlp("房子在北港附近")._.ppm_form == {"town": "北港"}


def test_labels_tell_alike_controls_apart_and_serve_where_nothing_was_submitted(tmp_path):
    boxes = ("Bedrooms", "number"), ("Bathrooms", "number"), ("Miles", "number"), ("Agent", "text")
    page = "".join(f"<label>{name}<input name={name} type={kind}></label>" for name, kind in boxes)
    (tmp_path / "form.html").write_text(page)
    rooms = {"Bedrooms": ["1", "2", "2", "3"], "Bathrooms": ["1", "1", "2"]}
    nlp = from_kb(rooms, "ppm_form_filler", form=tmp_path / "form.html")
    assert nlp("2 bed 2 bath")._.ppm_form == {"Bedrooms": "2", "Bathrooms": "2"}
    assert nlp("1 bathroom, 4 bedrooms")._.ppm_form == {"Bedrooms": "4", "Bathrooms": "1"}
    assert nlp("Agent: Ida van Holt\nCall now")._.ppm_form == {"Agent": "Ida van Holt"}
    assert nlp("Miles: 90k")._.ppm_form == {}


def test_the_batch_tells_speakers_from_senders_and_fit_keeps_it(talks):
    submissions, texts, speakers = talks
    nlp = from_kb(submissions, "ppm_form_filler")
    assert [doc._.ppm_form.get("speaker") for doc in nlp.pipe(texts)] == speakers
    assert nlp(texts[0])._.ppm_form != {"speaker": speakers[0]}  # nothing was remembered
    nlp.get_pipe("ppm_form_filler").fit(texts[1:])
    assert nlp(texts[0])._.ppm_form == {"speaker": speakers[0]}


def test_fitted_results_depend_on_the_text_alone(assets, ads):
    texts = [ad["text"] for ad in ads]
    nlp = from_kb(assets / "submissions.csv", "ppm_form_filler", form=assets / "form.html")
    nlp.get_pipe("ppm_form_filler").fit(texts)
    wanted = filled(nlp, texts)
    assert filled(nlp, texts, batch_size=1) == wanted == filled(nlp, texts[::-1])[::-1]
    assert filled(pickle.loads(pickle.dumps(nlp)), texts) == wanted
    assert [row[0] for row in filled(nlp, texts, n_process=2, batch_size=2)] == [
        w[0] for w in wanted
    ]


def test_a_saved_pipeline_needs_no_other_file(assets, ads, method, tmp_path):
    texts = [ad["text"] for ad in ads]
    kb, form = (shutil.copy(assets / name, tmp_path) for name in ("submissions.csv", "form.html"))
    nlp = from_kb(kb, "ppm_form_filler", form=form, method=method)
    nlp.get_pipe("ppm_form_filler").fit(texts)
    nlp.to_disk(tmp_path / "model")
    for name in ("submissions.csv", "form.html"):
        (tmp_path / name).unlink()
    loaded = spacy.load(tmp_path / "model")
    assert loaded.get_pipe("ppm_form_filler").is_fitted
    assert filled(loaded, texts) == filled(nlp, texts)


def test_a_saved_pipeline_keeps_no_trace_of_a_word_in_one_text(talks, tmp_path):
    submissions, texts, _ = talks

    def saved(planted):
        nlp = from_kb(submissions, "ppm_form_filler")
        batch = [*texts, *[f"Today {planted} Lokami Torsa, and {planted} Dunbri Velren"] * 2]
        nlp.get_pipe("ppm_form_filler").fit(batch)
        list(nlp.pipe(batch))
        nlp.to_disk(tmp_path / planted)
        return b"".join(
            p.read_bytes() for p in sorted((tmp_path / planted).rglob("*")) if p.is_file()
        )

    data = saved("Quillfeather")
    assert b"uillfeather" not in data and b"topic of" not in data
    assert keys_of(["topic"]).tobytes() in data
    assert keys_of(["Quillfeather"]).tobytes() not in data
    assert data == saved("Zwackelmanns")


def test_is_set_up_by_a_config_beside_a_stock_tokenizer(assets):
    config = {
        "nlp": {"lang": "en", "pipeline": ["filler"]},
        "components": {
            "filler": {
                "factory": "ppm_form_filler",
                "form": str(assets / "form.html"),
                "spans_key": "ad",
            }
        },
        "initialize": {"components": {"filler": {"kb": str(assets / "submissions.csv")}}},
    }
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize()
    doc = nlp("Halden,steel")
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert stored._.ppm_form == {"make": "Halden", "frame": "st"}
    assert [span.text for span in stored.spans["ad"]] == ["Halden", "steel"]


def test_scores_per_field_and_per_submission(cars):
    examples = []
    for text, right in [
        ("a diesel Vela", {"model": "vela", "fuel": "d"}),
        ("an electric Korrin", {"model": "Korrin", "fuel": "d", "roof": "y"}),
    ]:
        examples.append(Example(cars.make_doc(text), cars.make_doc(text)))
        examples[-1].reference._.ppm_form = right
    scores = cars.evaluate(examples)
    assert (scores["form_value_p"], scores["form_value_r"]) == (3 / 4, 3 / 5)
    assert scores["form_value_per_type"]["fuel"] == {"p": 0.5, "r": 0.5, "f": 0.5}
    assert scores["form_submission_f"] == pytest.approx((1 + 2 / 5) / 2)
    assert scores["form_acc"] == 0.5


def test_a_text_past_the_limit_is_reported_and_the_rest_are_done(cars):
    long, short = cars.pipe(["diesel " * (MAX_LINE_CHARS // 6), "diesel"])
    assert long._.ppm_form == {} and "limit" in long.spans["ppm"].attrs["error"]
    assert short._.ppm_form == {"fuel": "d"}


def test_mistakes_get_a_plain_error(car_form):
    with pytest.raises(PPMError, match="No column .* named like a control"):
        from_kb([{"colour": "red"}], "ppm_form_filler", form=car_form)
    with pytest.raises(PPMError, match="no text box 'fuel'"):
        from_kb(CARS, "ppm_form_filler", form=car_form, formats={"fuel": "date"})("diesel")
    nlp = spacy.blank("en")
    nlp.add_pipe("ppm_form_filler")
    with pytest.raises(PPMError, match="no submissions yet"):
        nlp("diesel")


PIECES = "Halden|steel|road bike|no |not |or |lock|receipt|Price: |$1,200|3 May 2024|a@b.org|C+"
ANY_TEXT = st.lists(
    st.sampled_from([*PIECES.split("|"), *" \n,.:-'\0", "e\u0301", "北港", "שלום", "🚲", "½"])
    | st.text(max_size=4),
    max_size=14,
).map("".join)


@pytest.fixture(scope="module")
def fitted(assets, ads):
    nlp = from_kb(assets / "submissions.csv", "ppm_form_filler", form=assets / "form.html")
    nlp.get_pipe("ppm_form_filler").add_kb({"make": ["Halden 2019"]})
    nlp.get_pipe("ppm_form_filler").fit(ad["text"] for ad in ads)
    return nlp


@settings(max_examples=100, deadline=None, derandomize=True)
@given(texts=st.lists(ANY_TEXT, min_size=2, max_size=4))
@example(texts=["Halden 2019", "2019"])
def test_a_fitted_result_never_depends_on_the_other_texts(fitted, texts):
    assert filled(fitted, texts) == filled(fitted, texts, batch_size=1)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(texts=st.lists(ANY_TEXT, min_size=1, max_size=4))
def test_any_text_gives_ordered_spans_and_only_real_options(bikes, texts):
    controls = {c.name: c for c in bikes.get_pipe("ppm_form_filler").filler.form.controls}
    for text, doc in zip(texts * 2, [*bikes.pipe(texts), *map(bikes, texts)], strict=True):
        spans = doc.spans["ppm"]
        edges = [edge for span in spans for edge in (span.start_char, span.end_char)]
        assert doc.text == text and edges == sorted(edges)
        assert np.all(np.abs(np.array(spans.attrs["scores"]) - 0.5) <= 0.5)
        assert {span.label_ for span in spans} == set(doc._.ppm_form)
        for name, value in doc._.ppm_form.items():
            allowed = {option.value for option in controls[name].options}
            assert not allowed or set(value if controls[name].multiple else [value]) <= allowed


@pytest.mark.parametrize("date", ["12 June 2025", "June 12, 2025"])
def test_a_part_of_a_date_fills_no_other_box(tmp_path, date):
    form = tmp_path / "course.html"
    form.write_text("<form><input type=date name=day><input type=number name=seats></form>")
    earlier = {"day": ["2024-03-01", "2024-05-11"], "seats": ["12", "20", "8", "15"]}
    nlp = from_kb(earlier, "ppm_form_filler", form=form)
    assert nlp(f"Knife skills on {date}")._.ppm_form == {"day": "2025-06-12"}
    assert nlp(f"On {date}, 12 seats")._.ppm_form == {"day": "2025-06-12", "seats": "12"}
    assert nlp("Knife skills on 12/06/2025")._.ppm_form == {}
