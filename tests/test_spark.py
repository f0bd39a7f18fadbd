import sys

import pyspark.sql
import pytest

import spacy_ppm


@pytest.fixture
def spark(program, monkeypatch, tmp_path):
    """Two executors, each a process of its own, that talk over loopback alone."""
    program("java")
    environment = {
        "SPARK_HOME": pyspark.__path__[0],
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "SPARK_WORKER_DIR": str(tmp_path),
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    builder = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,512]")
    session = builder.config(
        map={
            "spark.executor.memory": "512m",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.sql.warehouse.dir": str(tmp_path),
        }
    ).getOrCreate()
    yield session
    session.stop()


def test_rows_equal_the_local_result(spark, assets):
    from spacy_ppm.spark import extract_columns

    lines = (assets / "references.txt").read_text(encoding="utf-8").splitlines()
    rows = spark.sparkContext.parallelize(list(enumerate([*lines, None])), 2)
    frame = spark.createDataFrame(rows, "Title int, `the.text` string")
    nlp = spacy_ppm.from_kb(assets / "library.bib")
    found = extract_columns(frame, "the.text", nlp).collect()

    ppm = nlp.get_pipe("ppm")
    assert not ppm.is_fitted
    ppm.fit(lines)
    columns = {label: "ppm_title" if label == "title" else label for label in ppm.labels}
    assert [row["Title"] for row in found] == list(range(len(lines) + 1))
    for row, record in zip(found, spacy_ppm.extract([*lines, None], nlp), strict=True):
        fields = {label: row[name] for label, name in columns.items() if row[name] is not None}
        assert fields == record["fields"]
        assert (row.rest, row.confidence, row.error) == (record["rest"], record["confidence"], None)
