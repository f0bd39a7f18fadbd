"""Add field columns to a Spark DataFrame. This needs the extra: `pip install spacy_ppm[spark]`."""

from copy import copy
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql.functions import pandas_udf
from pyspark.sql.types import ArrayType, DataType, DoubleType, StringType, StructField, StructType

from .api import to_labeller
from .errors import PPMError
from .names import free_names

_OF_THE_LINE: dict[str, DataType] = {
    "rest": StringType(),
    "confidence": DoubleType(),
    "error": StringType(),
}


def extract_columns(frame: DataFrame, column: str, kb_or_nlp: Any) -> DataFrame:
    """The frame with a column for each field of `column`, then `rest`, `confidence` and `error`.

    Unless the pipeline is fitted, a copy of it is fitted on a sample, once for all partitions.
    A name that the frame already has gets the prefix `ppm_`.
    """
    if column not in frame.columns:
        raise PPMError(f"There is no column {column!r}: choose one of {', '.join(frame.columns)}.")
    labeller = copy(to_labeller(kb_or_nlp))
    if labeller.settings.split:
        raise PPMError("A row has room for one record: give a KB, or a pipeline that has ppm.")
    text = frame["`{}`".format(column.replace("`", "``"))].cast("string")
    if not labeller.is_fitted:
        texts = frame.where(text.isNotNull()).select(text)
        share = min(1.0, labeller.window / max(texts.count(), 1))
        lines = [line for (line,) in texts.sample(fraction=share, seed=0).collect()]
        if any(map(str.strip, lines)):
            labeller.fit(lines)

    labels, lists = labeller.labels, labeller.knowledge.cleaner.lists
    types = [ArrayType(StringType()) if label in lists else StringType() for label in labels]
    names = free_names([*_OF_THE_LINE, *labels], frame.columns)
    schema = StructType(list(map(StructField, names, [*_OF_THE_LINE.values(), *types])))

    def parse(lines: pd.Series) -> pd.DataFrame:
        rows = [
            [*map(record.get, _OF_THE_LINE), *map(record["fields"].get, labels)]
            for batch in labeller.stream(lines.fillna(""))
            for record in batch.records()
        ]
        return pd.DataFrame(rows, columns=names, dtype=object)

    parsed = pandas_udf(parse, schema)(text)  # type: ignore[call-overload]
    in_order = names[len(_OF_THE_LINE) :] + names[: len(_OF_THE_LINE)]
    return frame.select("*", *(parsed[name].alias(name) for name in in_order))
