import json
import shutil
from collections import Counter

import pytest
from spacy.cli import app
from typer.testing import CliRunner

import spacy_ppm.cli  # noqa: F401
from spacy_ppm.files.report import write_report
from spacy_ppm.files.report.tally import MAX_LINES
from spacy_ppm.kb import Field

FIELDS = {"name": Field(Counter(["Nora Quill"])), "city": Field(Counter(["Leeds", "York"]))}
LAYOUT = {
    "sigma": 1.5,
    "transitions": [[0.1, 0.1, 0.8], [0.9, 0.0, 0.1], [0.2, 0.8, 0.0]],
    "positions": [[0.25, 0.75], [0.9, 0.1]],
}


def row(text, confidence=0.9, **fields):
    spans = sorted((text.index(v), text.index(v) + len(v), name) for name, v in fields.items())
    return {"text": text, "fields": fields, "rest": "", "confidence": confidence}, spans


ROWS = [
    row("Leeds, Nora Quill", 0.9, city="Leeds", name="Nora Quill"),
    row("Málaga, Tam Quill", 0.2, city="Málaga", name="Tam Quill"),
    row("Pia Marsh of York", 0.6, name="Pia Marsh of York"),
]


@pytest.fixture
def page(browser):
    """A page that must run without an error, and fetch nothing."""
    page, faults = browser.new_page(offline=True), []
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def show(page, tmp_path):
    def show(rows, fields=FIELDS, layout=LAYOUT, title="people.txt"):
        path = tmp_path / "report.html"
        options = {"fields": fields, "labels": list(fields), "title": title}
        write_report(path, iter(rows), layout=lambda: layout, **options)
        page.goto(path.as_uri())
        return path

    return show


def texts(page):
    return page.locator(".text").all_text_contents()


def marks(page):
    found = page.locator("mark").evaluate_all("m => m.map(e => [e.dataset.field, e.textContent])")
    return [tuple(mark) for mark in found]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def word(page, text):
    return page.locator(".words").get_by_text(text, exact=True)


def download(page):
    with page.expect_download() as started:
        page.locator("#download").click()
    return started.value.path()


def test_least_sure_first_with_search_and_filter(page, show):
    show(ROWS)
    assert texts(page) == ["Málaga, Tam Quill", "Pia Marsh of York", "Leeds, Nora Quill"]
    assert marks(page)[:2] == [("city", "Málaga"), ("name", "Tam Quill")]
    page.select_option("#order", label="As in the list")
    assert texts(page) == [record["text"] for record, _ in ROWS]
    page.get_by_label("Search").fill("QUILL malaga")
    assert texts(page) == ["Málaga, Tam Quill"]
    page.get_by_label("Search").fill("")
    page.select_option("#filter", label="city")
    assert texts(page) == ["Leeds, Nora Quill", "Málaga, Tam Quill"]
    page.select_option("#filter", label="no city")
    assert texts(page) == ["Pia Marsh of York"]


def test_layout_and_coverage(page, show):
    show(ROWS)
    assert page.locator(".order li").all_text_contents() == ["city", "name"]
    assert page.locator(".heat td[style]").all_text_contents() == ["75%", "10%", "25%", "90%"]
    city = page.locator("#coverage tr", has_text="city").inner_text()
    assert city.split() == ["city", "67%", "2", "50%", "New:", "Málaga"]


def test_text_stays_text(page, show):
    markup = "</script><!--<script><img src=x> &amp; {{ 1 }} \"'"
    text = f"{markup} \ud800"
    show([row(text, **{markup: markup})], fields={markup: Field()}, title=markup)
    assert marks(page) == [(markup, markup)]
    assert page.locator("h1").text_content() == markup
    assert page.locator("img").count() == 0


def test_no_rows_and_a_refused_row(page, show):
    show([], layout=None)
    assert page.get_by_role("status").text_content() == "No line matches."
    record, spans = row("word " * 100_000, 0.0)
    path = show([({**record, "error": "Too long."}, spans), row("")])
    assert page.locator(".problem").text_content() == "Too long."
    assert page.locator(".line button").count() == 0
    assert path.stat().st_size < 50_000


def test_a_long_list_shows_a_stated_part(page, show):
    def rows():
        for n in range(20_000):
            yield row(f"Line {n}", 1 - n / 40_000, name="Line")
            yield row("the same again", 0.1)

    path = show(rows())
    part = f"the {20_000 + MAX_LINES - 1:,} least sure of 40,000 lines"
    assert part in page.locator("#part").text_content()
    assert texts(page)[:3] == ["the same again", "Line 19999", "Line 19998"]
    press(page, "Show more")
    assert len(texts(page)) == 200
    assert path.stat().st_size < 500_000


def test_editing_by_click_drag_and_keys(page, show):
    show(ROWS[2:])
    press(page, "Edit line 1")
    word(page, "York").click()
    press(page, "city")
    assert marks(page) == [("name", "Pia Marsh of"), ("city", "York")]
    word(page, "of").drag_to(word(page, "Marsh"))
    press(page, "No field")
    assert marks(page) == [("name", "Pia"), ("city", "York")]
    for key in "Home", "ArrowRight", "Space", "Tab", "Enter":
        page.keyboard.press(key)
    assert marks(page) == [("name", "Pia Marsh"), ("city", "York")]
    press(page, "Done")
    assert json.loads(download(page).read_text("utf-8"))["spans"] == [
        {"start": 0, "end": 9, "label": "name"},
        {"start": 13, "end": 17, "label": "city"},
    ]
    press(page, "Edit line 1")
    press(page, "Reset line")
    assert marks(page) == [("name", "Pia Marsh of York")]
    assert page.locator("#download").is_disabled()


def test_corrections_go_back_through_examples(page, tmp_path, addresses, address_kb):
    line = "🪁𝒜 Kite Loft, 12 Zoe\u0308 Street, Springfield"
    lines = tmp_path / "list.txt"
    lines.write_text("\n".join([line, *addresses]), encoding="utf-8")

    def extract(output, *more):
        arguments = ["ppm", "extract", lines, "--kb", address_kb, "-o", tmp_path / output, *more]
        result = CliRunner().invoke(app, list(map(str, arguments)))
        assert result.exit_code == 0, result.output
        return tmp_path / output

    page.goto(extract("report.html").as_uri())
    page.get_by_label("Search").fill("kite loft")
    press(page, "Edit line 1")
    for first, last, field in [
        ("🪁", "Springfield", "No field"),
        ("Zoe\u0308", "Street", "street"),
    ]:
        word(page, first).click()
        word(page, last).click()
        press(page, field)
    word(page, "Kite").click()
    word(page, "Loft").click()
    page.get_by_placeholder("New field").press_sequentially("shop")
    press(page, "Add")
    press(page, "Done")
    corrections = shutil.copy(download(page), tmp_path / "corrections.jsonl")

    with extract("out.jsonl", "--examples", corrections).open(encoding="utf-8") as rows:
        record = json.loads(next(rows))
    assert record["fields"] == {"shop": "Kite Loft", "street": "Zoe\u0308 Street"}
    page.goto(extract("again.html", "--examples", corrections).as_uri())
    page.get_by_label("Search").fill("kite loft")
    assert marks(page) == [("shop", "Kite Loft"), ("street", "Zoe\u0308 Street")]
