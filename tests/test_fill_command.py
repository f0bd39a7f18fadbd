"""`spacy ppm fill`, and `spacy ppm evaluate` on forms."""

import csv
import json
import shutil
import socket
from email.message import EmailMessage
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from spacy_ppm import from_kb
from spacy_ppm.cli import app

FORM = "--form form.html --kb submissions.csv"


@pytest.fixture(autouse=True)
def folder(assets, tmp_path, monkeypatch):
    shutil.copytree(assets, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(command, code=0, **options):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False, **options)
    assert result.exit_code == code, result.stderr
    return result


def rows(command, **options):
    return list(map(json.loads, run(f"{command} --to jsonl", **options).stdout.splitlines()))


def test_fills_from_a_folder_without_opening_a_connection(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    first, *others = rows(f"fill ads {FORM}")
    right = json.loads(Path("ads.gold.jsonl").read_text().splitlines()[0])
    assert first == {
        "file": str(Path("ads/ad1.txt")),
        "text": right["text"],
        "fields": right["form"],
    }
    assert len(others) == 5


def test_a_table_keeps_its_rows_and_other_columns():
    Path("ads.csv").write_text("ref;ad\n007;A Halden with lock and rack\n008;\n")
    run(f"fill ads.csv -c ad {FORM} -o out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        found = [(row["ref"], row["make"], row["extras"]) for row in csv.DictReader(file)]
    assert found == [("007", "Halden", "lock; rack"), ("008", "", "")]


def test_a_file_is_one_text_unless_told_otherwise():
    Path("two.txt").write_text("A Halden\nA Tamsin\n")
    assert "--lines" in run(f"fill two.txt {FORM}").stderr
    assert [r["fields"]["make"] for r in rows(f"fill two.txt --lines {FORM}")] == [
        "Halden",
        "Tamsin",
    ]
    assert rows(f"fill - {FORM}", input="A Tamsin")[0]["fields"] == {"make": "Tamsin"}


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_an_e_mail_is_decoded(kind):
    message = EmailMessage()
    message["From"], message["Subject"] = "list@example.org", "Fernhill for sale"
    message.set_content("<p>Made of carbon</p>", subtype=kind, cte="base64")
    Path("ad.eml").write_bytes(bytes(message))
    assert rows(f"fill ad.eml {FORM}")[0]["fields"] == {"make": "Fernhill", "frame": "cf"}


def test_an_unreadable_file_in_a_folder_gets_its_own_row():
    Path("ads/photo.jpg").write_bytes(b"\xff\xd8" + bytes(500))
    *ads, photo = rows(f"fill ads {FORM}")
    assert all(ad["fields"] for ad in ads) and "isn't text" in photo["error"]


def test_writes_a_page_for_each_text():
    Path("ad1.txt").write_text("A Tamsin")
    run(f"fill ads ad1.txt {FORM} -o pages")
    assert len(list(Path("pages").iterdir())) == 7
    assert 'value="Halden"' in Path("pages/ad1.html").read_text()
    run(f"fill ad1.txt {FORM} -o one.html")
    assert Path("one.html").read_text() == Path("pages/ad1-7.html").read_text()


def test_fit_keeps_what_the_texts_teach_for_single_ones():
    assert "Fitted to 6 texts" in run(f"fit ads {FORM} -o model").stderr
    together = rows(f"fill ads {FORM}")
    Path("form.html").unlink()
    assert spacy.load("model").get_pipe("ppm_form_filler").is_fitted
    assert rows(f"fill {together[1]['file']} --model model") == together[1:2]


def test_uses_a_saved_pipeline():
    from_kb("submissions.csv", "ppm_form_filler", form="form.html").to_disk("model")
    assert rows("fill ads --model model") == rows(f"fill ads {FORM}")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("ads --form form.html", "--kb"),
        (f"missing.txt {FORM}", "Can't read missing.txt"),
        ("ads --form missing.html --kb submissions.csv", "Can't read missing.html"),
        ("ads --kb submissions.csv -o pages", "--form"),
        (f"ads {FORM} -o all.html", "exactly one text"),
        (f"ads/ad1.txt {FORM} -o form.html", "overwrite"),
        (f"ads {FORM} -o ads", "overwrite"),
        (f"ads {FORM} -o out.bib", "extensions"),
        (f"ads {FORM} --method best", "no method"),
    ],
)
def test_a_mistake_gets_one_sentence(command, message):
    error = run(f"fill {command} -q", code=1).stderr
    assert message in error and error.count("\n") == 1


def test_evaluate_scores_forms_from_jsonl_or_a_table():
    run(f"evaluate ads.gold.jsonl {FORM} -o scores.json")
    assert json.loads(Path("scores.json").read_text())["submission_f"] == 1
    Path("gold.csv").write_text("text,make,extras\nA Halden with a lock,Halden,lock; rack\n")
    assert "extras" in run(f"evaluate gold.csv {FORM} -o scores.json").stdout
    scores = json.loads(Path("scores.json").read_text())
    assert (scores["value_p"], scores["value_r"]) == (1, 2 / 3)
