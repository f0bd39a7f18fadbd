"""Reading HTML forms, and filled pages as a real browser shows them and would post them."""

import pytest

from spacy_ppm import PPMError, from_kb
from spacy_ppm.files.forms import fill_page, read_form
from spacy_ppm.forms.controls import Control, Option
from spacy_ppm.limits import MAX_FORM_CONTROLS

PAGE = """<!doctype html>
<meta charset="windows-1252">
<form id="search"><input name="q"></form>
<form id="stay" method="post">
  <input type="hidden" name="token" value="abc">
  <label for="g">Guest *</label> <input id="g" name="guest" value="Your name">
  <label>Nights <input name="nights" type="number"></label>
  <table><tr><td>Arrival:</td><td><input name="arrival" type="date"></td></tr></table>
  <input name="mail" type="EMAIL" aria-label="E-mail">
  <label>Wishes <textarea name="wishes">None</textarea></label>
  <label>Room <select name="room">
    <option>-- Choose --<option value="1">Single<option value="2" selected>Café suite
    <optgroup disabled><option value="3">Attic</optgroup>
  </select></label>
  <label>Meals <select name="meals" multiple><option>Lunch<option>Dinner<option>Tea</select></label>
  <fieldset><legend>Payment</legend>
    <label><input type="radio" name="pay" value="cc" checked> Card</label>
    <input type="radio" name="pay" value="ca"> Cash
  </fieldset>
  <p>Extras: <input type="checkbox" name="extras[]" value="p" id="p"><label for="p">Parking</label>
    <input type="checkbox" name="extras[]" value="c" style="display: none" id="c">
    <label for="c">Cot</label>
  <p>Dog? <label><input type="checkbox" name="dog"> Yes</label>
  <input type="password" name="secret"><input name="old" value="x" disabled>
  <input name="total" value="9" readonly><div style="display:none"><input name="trap"></div>
  <fieldset disabled><input name="staff"></fieldset><input type="submit" name="go">
</form>
<input name="code" form="stay" placeholder="Voucher">
"""
UNTOUCHED = [["token", "abc"], ["secret", ""], ["total", "9"], ["trap", ""]]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "form.html").write_bytes(PAGE.encode("cp1252"))
    return tmp_path / "form.html"


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page()

    def open_filled(form, values):
        (tmp_path / "filled.html").write_bytes(fill_page(form, values))
        page.goto((tmp_path / "filled.html").as_uri())
        return page

    yield open_filled
    page.close()


def posted(page, selector="#stay"):
    return page.eval_on_selector(selector, "form => [...new FormData(form)]")


def test_reads_each_kind_of_control_with_the_label_that_a_person_sees(path):
    def options(*pairs):
        return tuple(Option(*pair.split("=")) for pair in pairs)

    assert read_form(path, "#stay").controls == (
        Control("guest", "Guest"),
        Control("nights", "Nights", "number"),
        Control("arrival", "Arrival", "date"),
        Control("mail", "E-mail", "email"),
        Control("wishes", "Wishes", "textarea"),
        Control("room", "Room", "select", options("1=Single", "2=Café suite")),
        Control(
            "meals", "Meals", "select", options("Lunch=Lunch", "Dinner=Dinner", "Tea=Tea"), True
        ),
        Control("pay", "Payment", "radio", options("cc=Card", "ca=Cash")),
        Control("extras[]", "Extras", "checkbox", options("p=Parking", "c=Cot"), True),
        Control("dog", "Dog?", "checkbox", options("on=Yes")),
        Control("code", "Voucher"),
    )


def test_a_selector_may_match_anything_in_the_form(path):
    assert read_form(path, "[name=q]").controls == (Control("q"),)


@pytest.mark.parametrize(
    ("page", "selector", "message"),
    [
        (PAGE, None, r'2 forms.*form\[id="search"\], form\[id="stay"\]'),
        (PAGE, "#nothing", "No form .* matches"),
        (PAGE, "form[", "no CSS selector"),
        ("", None, "no form"),
        ("<form><input type=hidden name=a></form>", None, "no form"),
        ("".join(f"<input name=n{i}>" for i in range(MAX_FORM_CONTROLS + 1)), None, "limit"),
    ],
    ids=["several", "no match", "bad selector", "empty", "all hidden", "too many"],
)
def test_a_page_without_one_form_to_fill_is_refused(tmp_path, page, selector, message):
    (tmp_path / "form.html").write_text(page, encoding="utf-8")
    with pytest.raises(PPMError, match=message):
        read_form(tmp_path / "form.html", selector)


def test_a_filled_page_shows_and_would_post_what_the_text_says(path, show):
    submissions = [{"guest": "Zoë Marsh", "nights": "2", "wishes": "quiet side", "room": "1"}]
    nlp = from_kb(submissions, "ppm_form_filler", form=path, selector="#stay")
    doc = nlp(
        "Zoë Marsh (zoe@example.org) wants the café suite for 4 nights from 3 May 2031, on the "
        "quiet side. Lunch and tea, but no dinner. Needs a cot, brings a dog, pays cash."
    )
    page = show(read_form(path, "#stay"), doc._.ppm_form)
    assert page.input_value("#g") == "Zoë Marsh"
    assert page.inner_text("[name=room] :checked").strip() == "Café suite"
    assert page.is_checked("[value=ca]") and not page.is_checked("#p")
    assert page.eval_on_selector("#stay", "form => form.checkValidity()")
    assert [pair for pair in posted(page) if pair not in UNTOUCHED] == [
        ["guest", "Zoë Marsh"],
        ["nights", "4"],
        ["arrival", "2031-05-03"],
        ["mail", "zoe@example.org"],
        ["wishes", "quiet side"],
        ["room", "2"],
        ["meals", "Lunch"],
        ["meals", "Tea"],
        ["pay", "ca"],
        ["extras[]", "c"],
        ["dog", "on"],
        ["code", ""],
    ]


def test_an_unfilled_control_posts_no_default_and_others_are_left_alone(path, show):
    pairs = posted(show(read_form(path, "#stay"), {}))
    assert [pair for pair in pairs if pair[1]] == [["token", "abc"], ["total", "9"]]
    assert all(pair in pairs for pair in UNTOUCHED)


def test_markup_in_a_value_stays_text(path, show):
    markup = "\"'></textarea><script>document.title='run'</script><b id=bold>&amp;"
    page = show(read_form(path, "#stay"), {"guest": markup + "\0", "wishes": markup})
    assert page.input_value("#g") == page.input_value("textarea") == markup
    assert page.title() == "" and page.locator("script, #bold").count() == 0
