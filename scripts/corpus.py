"""Labelled texts, and the DocBins that hold them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_ppm.scoring import Labelling

Text = tuple[str, Labelling]


def join(lines: Iterable[Text]) -> Text:
    """One running text, with a space between the lines and a record for each."""
    texts, spans, records, shift = [], [], [], 0
    for text, gold in lines:
        texts.append(text)
        spans += [(start + shift, end + shift, label) for start, end, label in gold.spans]
        records.append((shift, shift + len(text)))
        shift += len(text) + 1
    return " ".join(texts), Labelling(spans, records)


def labelling(doc: Doc) -> Labelling:
    spans = [(span.start_char, span.end_char, span.label_) for span in doc.spans["ppm"]]
    if "ppm_records" not in doc.spans:
        return Labelling(spans)
    return Labelling(spans, [(span.start_char, span.end_char) for span in doc.spans["ppm_records"]])


def write(texts: Iterable[Text], path: Path) -> None:
    nlp = spacy.blank("xx", config={"nlp.tokenizer": {"@tokenizers": "spacy_ppm.Tokenizer.v1"}})
    docs = DocBin()
    for text, (spans, records) in texts:
        doc = nlp.make_doc(text)
        doc.spans["ppm"] = [_span(doc, *span) for span in spans]
        if records is not None:
            doc.spans["ppm_records"] = [_span(doc, *record) for record in records]
        docs.add(doc)
    path.parent.mkdir(parents=True, exist_ok=True)
    docs.to_disk(path)


def read(path: Path) -> Iterator[Text]:
    for doc in DocBin().from_disk(path).get_docs(spacy.blank("xx").vocab):
        yield doc.text, labelling(doc)


def _span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    span = doc.char_span(start, end, label, alignment_mode="expand")
    assert span is not None
    return span
