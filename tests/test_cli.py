import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
import spacy
from pybtex.database import parse_file
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

import spacy_ppm
from spacy_ppm.cli import app, jobs
from spacy_ppm.cli.targets import FORMATS
from spacy_ppm.core import pieces
from spacy_ppm.limits import MAX_LINE_CHARS

EXTRACT = "extract addresses.txt --kb addresses.csv"
SPLIT = "extract running-text.txt --kb library.bib --split"


@pytest.fixture(autouse=True)
def in_a_copy_of_the_assets(assets, tmp_path, monkeypatch):
    shutil.copytree(assets, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def ppm(command, code=0, stdin=None):
    result = CliRunner().invoke(app, command.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def records(command, **options):
    return list(map(json.loads, ppm(f"{command} --to jsonl", **options).stdout.splitlines()))


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def docs(name):
    return list(DocBin().from_disk(name).get_docs(Vocab()))


def write_lines(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def start(command, **options):
    arguments = [sys.executable, "-m", "spacy", "ppm", *command.split()]
    return subprocess.Popen(arguments, stderr=subprocess.PIPE, **options)


def test_the_table_goes_to_standard_output_and_the_messages_do_not(addresses):
    result = ppm(EXTRACT)
    header, _, *rows = result.stdout.splitlines()
    assert header.split()[:4] == ["text", "name", "number", "street"]
    assert [row[: len(line)] for row, line in zip(rows, addresses, strict=True)] == addresses
    assert "addresses.csv: 80 records; using name, number, street" in result.stderr
    assert result.stderr.splitlines()[-1].startswith("40 lines, ")
    assert "Warning" not in result.stderr
    assert ppm(f"{EXTRACT} --quiet").stderr == ""


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("", {}),
        ("--window 15 --sigma 0", {"window": 15, "sigma": 0}),
        ("--method published --kernel circle", {"method": "published", "kernel": "circle"}),
        (r"--format code=\d{4,5} --format zip=", {"formats": {"code": r"\d{4,5}", "zip": None}}),
    ],
)
def test_the_records_are_those_of_the_python_api(addresses, options, settings):
    nlp = spacy_ppm.from_kb("addresses.csv", **settings)
    assert records(f"{EXTRACT} {options}") == list(spacy_ppm.extract(addresses, nlp))


def test_the_list_can_be_standard_input():
    piped = Path("addresses.txt").read_bytes()
    assert records("extract - --kb addresses.csv", stdin=piped) == records(EXTRACT)


def test_a_tables_other_columns_and_empty_cells_are_kept(addresses):
    rows = [f'007,"{addresses[0]}",mine', "008,,none", f'009,"{addresses[1]}",']
    write_lines("in.csv", ["id,Address,city", *rows])
    ppm("extract in.csv --column address --kb addresses.csv -o out.csv")
    assert [(row["id"], row["city"], row["ppm_city"]) for row in table("out.csv")] == [
        ("007", "mine", "Dayton"),
        ("008", "none", ""),
        ("009", "", "Dayton"),
    ]
    ppm("extract in.csv --column address --kb addresses.csv -o out.spacy")
    assert docs("out.spacy")[0].user_data == {"id": "007", "city": "mine"}


def test_a_docbin_holds_the_same_records():
    ppm(f"{EXTRACT} -o out.spacy")
    assert list(map(spacy_ppm.record, docs("out.spacy"))) == records(EXTRACT)
    assert records("extract out.spacy --kb addresses.csv") == records(EXTRACT)


def test_the_report_shows_the_list(addresses):
    ppm(f"{EXTRACT} -o report.html")
    page = Path("report.html").read_text("utf-8")
    assert addresses[0] in page and addresses[-1] in page


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ("--use city --use zip", "city zip"),
        ("--use road=number+street,town=city", "road town"),
        ("--rename postcode=zip --drop name,unit", "number street city state postcode"),
        ("--kb more.csv --drop name,unit", "number street city state zip country"),
    ],
)
def test_the_kbs_columns_can_be_chosen(options, fields):
    write_lines("more.csv", ["City,country", "Lyon,France", "Porto,Portugal"])
    header = ppm(f"{EXTRACT} {options} --to csv").stdout.splitlines()[0].split(",")
    assert sorted(header[1:-3]) == sorted(fields.split())


def test_unreadable_entries_of_a_kb_are_counted_even_when_quiet():
    write_lines("kb.jsonl", ['{"city": "Dayton"}', "{oops", '{"city": "Boulder"}'])
    assert "1 entry of kb.jsonl" in ppm("extract addresses.txt --kb kb.jsonl -q").stderr


def test_a_bad_line_is_reported_in_its_own_row(addresses):
    lines = [json.dumps({"text": text}) for text in addresses]
    lines[3], lines[7] = "{oops", json.dumps({"text": "x" * (MAX_LINE_CHARS + 1)})
    write_lines("in.jsonl", lines)
    result = ppm("extract in.jsonl --kb addresses.csv -o out.csv")
    rows = table("out.csv")
    assert [i for i, row in enumerate(rows) if row["error"]] == [3, 7]
    assert (rows[3]["text"], len(rows)) == ("{oops", 40)
    assert f"{MAX_LINE_CHARS:,}" in rows[7]["error"]
    assert rows[8]["zip"] == addresses[8][-5:]
    assert "2 lines could not be done" in result.stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("extract addresses.txt", "--kb"),
        ("extract missing.txt --kb addresses.csv", "missing.txt"),
        ("extract addresses.txt --kb missing.csv", "missing.csv"),
        ("extract addresses.txt --model missing", "spacy ppm fit"),
        ("extract addresses.txt --model missing --sigma 2", "sigma"),
        ("extract addresses.csv --kb addresses.csv", "name, number"),
        (f"{EXTRACT} -o addresses.csv", "overwrite"),
        (f"{EXTRACT} -o ./addresses.txt", "overwrite"),
        (f"{EXTRACT} -o out.doc", "csv"),
        (f"{EXTRACT} -o out.bib", "references"),
        (f"{EXTRACT} --to html", "-o"),
        (f"{EXTRACT} --method best", "joint"),
        (f"{EXTRACT} --format zip", "FIELD=RULE"),
        (f"{EXTRACT} --rename zip", "FIELD=COLUMN"),
        (f"{EXTRACT} --drop planet", "planet"),
        (f"{EXTRACT} --examples addresses.txt", "JSON"),
        ("fit addresses.txt --kb addresses.csv -o .", "overwrite"),
        ("fit addresses.txt --kb addresses.csv -o library.bib", "is a file"),
        ("evaluate addresses.gold.jsonl --kb addresses.csv --fields planet", "planet"),
    ],
)
def test_a_mistake_gets_one_sentence_and_changes_nothing(command, cause):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    result = ppm(f"{command} --quiet", code=1)
    [message] = result.stderr.splitlines()
    assert message.startswith("Error: ") and cause in message
    assert result.stdout == ""
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_the_summary_counts_the_words_of_text_without_spaces():
    write_lines("in.txt", ["東京都港区 12"])
    assert " of 6 words" in ppm("extract in.txt --kb addresses.csv").stderr


def test_a_list_that_is_mostly_left_over_gets_a_warning():
    text = "one two three four five Dayton"
    spans = [{"start": 24, "end": 30, "label": "city"}]
    write_lines("in.txt", [text])
    write_lines("fixed.jsonl", [json.dumps({"text": text, "spans": spans})])
    messages = ppm("extract in.txt --kb addresses.csv --examples fixed.jsonl").stderr
    assert "5 of 6 words left over" in messages and "may not fit" in messages


@pytest.mark.parametrize("sigma", ["nan", "inf", "-1"])
def test_a_sigma_that_is_no_width(sigma):
    assert "from 0 up" in ppm(f"{EXTRACT} --sigma {sigma}", code=1).stderr


def test_a_kb_that_does_not_fit_is_said_to_be_so():
    assert "doesn't seem to fit" in ppm("extract references.txt --kb ingredients.csv").stderr
    assert "doesn't seem to fit" in ppm("extract references.txt --kb addresses").stderr
    assert "Warning" not in ppm("extract references.txt --kb library.bib").stderr
    assert "Warning" not in ppm("extract ingredients.txt --kb ingredients.csv").stderr


@pytest.mark.parametrize("width", [60, 80, 10_000])
def test_running_or_wrapped_text_is_noticed(width):
    write_lines("pasted.txt", textwrap.wrap(Path("running-text.txt").read_text("utf-8"), width))
    assert "--split" in ppm("extract pasted.txt --kb library.bib --quiet").stderr
    assert "--split" not in ppm("extract pasted.txt --kb library.bib --split").stderr


def correction(text):
    return {"text": text, "spans": [{"start": 0, "end": text.index(" "), "label": "forename"}]}


@pytest.mark.parametrize("source", ["--kb addresses.csv", "--model model"])
def test_corrected_lines_come_out_as_corrected(addresses, source):
    write_lines("fixed.jsonl", [json.dumps(correction(addresses[0]))])
    ppm("fit addresses.txt --kb addresses.csv -o model")
    ppm(f"extract addresses.txt {source} --examples fixed.jsonl -o out.csv")
    first = table("out.csv")[0]
    assert (first["forename"], first["city"]) == ("Emil", "")


def test_a_fitted_model_needs_no_kb_file(addresses):
    nlp = spacy_ppm.from_kb("addresses.csv")
    nlp.get_pipe("ppm").fit(addresses)
    expected = list(spacy_ppm.extract(addresses, nlp))
    assert "40 lines" in ppm("fit addresses.txt --kb addresses.csv -o models/new").stderr
    Path("addresses.csv").unlink()
    assert records("extract addresses.txt --model models/new") == expected
    assert spacy.load("models/new")(addresses[0])._.ppm_record == expected[0]


def test_a_fit_that_fails_half_way_leaves_the_old_model(monkeypatch):
    ppm("fit addresses.txt --kb addresses.csv -o model")
    before, files = records("extract addresses.txt --model model"), set(Path().rglob("*"))

    def fill_the_disk(nlp, path, **options):
        (path / "config.cfg").write_text("half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Language, "to_disk", fill_the_disk)
        assert "No space" in ppm("fit references.txt --kb library.bib -o model", code=1).stderr
    assert records("extract addresses.txt --model model") == before
    assert set(Path().rglob("*")) == files
    ppm("fit references.txt --kb library.bib -o model")
    assert "author" in records("extract references.txt --model model")[0]["fields"]


def test_fit_deletes_nothing_but_an_earlier_model():
    ppm("fit addresses.txt --kb addresses.csv -o model")
    Path("model/notes.txt").touch()
    assert "notes.txt" in ppm("fit addresses.txt --kb addresses.csv -o model", code=1).stderr
    assert Path("model/notes.txt").exists()


def test_a_damaged_model_gets_one_sentence():
    ppm("fit addresses.txt --kb addresses.csv -o model")
    Path("model/meta.json").write_text("{")
    assert "damaged" in ppm("extract addresses.txt --model model", code=1).stderr


def test_evaluate_counts_words_fields_and_lines():
    right = {"text": "Dayton, OH", "spans": [[0, 6, "CITY"], [8, 10, "state"]]}
    wrong = {"text": "Duluth, MN", "spans": [[0, 10, "City"]]}
    for line in (right, wrong):
        line["spans"] = [{"start": a, "end": b, "label": label} for a, b, label in line["spans"]]
    write_lines("gold.jsonl", map(json.dumps, (right, wrong)))
    command = "evaluate gold.jsonl --kb addresses.csv --use city,state -o scores.json"
    printed = [line.split() for line in ppm(command).stdout.splitlines()]
    assert ["city", "1.000", "0.667", "0.800"] in printed
    scores = json.loads(Path("scores.json").read_text())
    assert (scores["word_f"], scores["field_p"], scores["line_acc"]) == (0.75, 0.5, 0.5)
    ppm(f"{command} --fold state=CITY")
    assert json.loads(Path("scores.json").read_text())["line_acc"] == 1


@pytest.mark.parametrize("gold", ["running-text.gold.jsonl", "references.gold.jsonl"])
def test_evaluate_scores_the_records_of_running_text(gold):
    assert "whole records" in ppm(f"evaluate {gold} --kb library.bib --split").stdout


def test_evaluate_scores_forms_per_field_and_per_submission():
    printed = ppm("evaluate ads.gold.jsonl --kb submissions.csv --form form.html").stdout
    names = [line.split("  ")[0] for line in printed.splitlines()]
    assert {"make", "price", "all values", "mean submission", "forms fully right"} <= set(names)
    assert "all values" in ppm("evaluate ads.gold.jsonl --kb submissions.csv").stdout


def test_split_gives_the_splitters_records_with_their_offsets():
    text = Path("running-text.txt").read_text("utf-8")
    [doc] = spacy_ppm.from_kb("library.bib", pipe="ppm_splitter").pipe([text])
    expected = [
        {**span._.ppm_record, "start": span.start_char, "end": span.end_char}
        for span in doc.spans["ppm_records"]
    ]
    assert len(expected) > 10
    assert records(SPLIT) == expected


def test_offsets_count_a_windows_line_end_as_it_is():
    text = "\r\n".join(textwrap.wrap(Path("running-text.txt").read_text("utf-8"), 80))
    Path("running-text.txt").write_bytes(text.encode("utf-16"))
    found = records(SPLIT)
    assert [text[row["start"] : row["end"]] for row in found] == [row["text"] for row in found]
    assert found[-1]["end"] == len(text)


@pytest.mark.parametrize("extension", FORMATS)
def test_split_writes_every_format(extension):
    ppm(f"{SPLIT} -o out.{extension}")
    found = records(SPLIT)
    if extension == "bib":
        starts = [int(e.fields["ppm_start"]) for e in parse_file("out.bib").entries.values()]
        assert starts == [row["start"] for row in found]
    elif extension == "spacy":
        assert [spacy_ppm.record(doc) | doc.user_data for doc in docs("out.spacy")] == found
    else:
        assert Path(f"out.{extension}").stat().st_size > 2000


def test_cutting_a_text_into_pieces_changes_none_of_a_models_records(addresses, monkeypatch):
    Path("long.txt").write_text(" ".join(addresses * 10), encoding="utf-8")
    ppm("fit long.txt --kb addresses.csv --split -o model")
    whole = [(row["start"], row["fields"]) for row in records("extract long.txt --model model")]
    monkeypatch.setattr(pieces, "PIECE_CHARS", 4000)
    cut = [(row["start"], row["fields"]) for row in records("extract long.txt --model model -j 2")]
    assert cut == whole and len(whole) > 300


def test_no_word_is_lost_or_repeated_at_the_edge_of_a_piece(addresses, monkeypatch):
    text = " ".join(addresses * 10)
    Path("long.txt").write_text(text, encoding="utf-8")
    monkeypatch.setattr(pieces, "PIECE_CHARS", 4000)
    found = records("extract long.txt --kb addresses.csv --split --window 2")
    assert " ".join(row["text"] for row in found) == text
    assert all(text[row["start"] : row["end"]] == row["text"] for row in found)


def test_text_without_records_or_spaces_is_still_given_whole(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARS", 4000)
    Path("running-text.txt").write_text("x" * 15_000 + "-" * 15_000)
    assert "".join(row["text"] for row in records(SPLIT)) == "x" * 15_000 + "-" * 15_000


def test_split_takes_each_cell_of_a_column_as_a_text(addresses):
    cells = {"a": " ".join(addresses[:20]), "b": "", "c": " ".join(addresses[20:])}
    write_lines("in.jsonl", [json.dumps({"id": key, "text": text}) for key, text in cells.items()])
    found = records("extract in.jsonl --kb addresses.csv --split")
    assert [row["text"] for row in found if row["id"] == "b"] == [""]
    assert all(cells[row["id"]][row["start"] : row["end"]] == row["text"] for row in found)
    assert len(found) > 30


@pytest.mark.parametrize("extension", ["csv", "jsonl", "txt", "spacy"])
def test_workers_give_the_same_output(extension):
    for workers in (1, 3):
        ppm(f"{EXTRACT} --window 7 --workers {workers} -o {workers}.{extension}")
    assert Path(f"1.{extension}").read_bytes() == Path(f"3.{extension}").read_bytes()


def die_on_the_last_window(labeller, target, job, run_job=jobs.run_job):
    if len(job.texts) < 7:
        os.kill(os.getpid(), signal.SIGKILL)
    return run_job(labeller, target, job)


def test_a_dead_worker_is_an_error(monkeypatch):
    monkeypatch.setattr(jobs, "run_job", die_on_the_last_window)
    assert "worker died" in ppm(f"{EXTRACT} --window 7 -j 2 -o out.csv", code=1).stderr
    assert not list(Path().glob("*out.csv*"))


def test_a_closed_pipe_is_no_error(addresses):
    write_lines("addresses.txt", addresses * 100)
    with start(f"{EXTRACT} --to csv --quiet", stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"text,name")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_killed_run_leaves_no_file(addresses):
    command = "extract - --kb addresses.csv --window 500 -j 2 -o out.csv --quiet"
    with start(command, stdin=subprocess.PIPE) as process:
        while not any(draft.stat().st_size for draft in Path().glob(".out.csv*")):
            process.stdin.write("\n".join([*addresses * 100, ""]).encode())
            process.stdin.flush()
            time.sleep(0.1)
        process.terminate()
        assert (process.stderr.read(), process.wait()) == (b"Interrupted.\n", 130)
    assert not list(Path().glob("*out.csv*"))
