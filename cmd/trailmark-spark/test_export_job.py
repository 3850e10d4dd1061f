"""Runs the job on a local cluster of two executors. `check test` provides TRAILMARK and the programs."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from pyspark.sql import SparkSession

import export_job

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
CLUSTER = "local-cluster[2,1,1024]"

# Stands for the program. After its first export of `uploads` it kills the task's worker, so that Spark tries again.
FLAKY = """#!/bin/sh
case "$*" in */crashes) kill -KILL $$ ;; */hangs) exec sleep 600 ;; esac
"{program}" "$@"
status=$?
echo "$SPARK_LOCAL_DIRS $SPARK_EXECUTOR_DIRS $PWD" >>"{work}/executors"
case "$*" in */uploads) echo >>"{work}/attempts"; mkdir "{work}/killed" && kill -KILL $PPID ;; esac
exit $status
"""

Rows = list[tuple[object, ...]]


def unpack(archive: Path, into: Path, prefix: str = "") -> None:
    parts = re.split(r"^-- (.*) --\n", archive.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for name, content in zip(parts[1::2], parts[2::2], strict=True):
        if not name.startswith("answers/"):
            file = into / (prefix + name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content, encoding="utf-8")


def ask_duckdb(out: Path, query: str) -> Rows:
    command = ["duckdb", "-init", "views.sql", "-bail", "-c", f"COPY ({query}) TO '/dev/stdout' (FORMAT json)"]
    done = subprocess.run(command, cwd=out, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8")
    return [tuple(json.loads(line).values()) for line in done.stdout.splitlines()]


class ListTest(unittest.TestCase):
    def test_names(self) -> None:
        listed = export_job.read_list("# all\r\n/src/a b/\r\ngit@example.com:kit.git\n\n/src/c\tother\n/src/a b\n")
        self.assertEqual([r.name for r in listed], ["a b", "kit", "other"])

    def test_two_of_one_name(self) -> None:
        with self.assertRaisesRegex(ValueError, "two repositories"):
            export_job.read_list("/src/kit\nhttps://example.com/acme/Kit.git\n")


class ClusterTest(unittest.TestCase):
    work: Path
    out: Path
    printed: str
    spark: SparkSession

    @classmethod
    def setUpClass(cls) -> None:
        cls.work = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.out, code = cls.work / "the tables", cls.work / "code"
        unpack(TOP / "export/testdata/organisation.txtar", code)
        for case in ("java", "javascript", "messages", "python", "routes", "rust"):
            unpack(TOP / f"export/testdata/links/{case}.txtar", code, f"{case} ")
        kit = (code / "kit").rename(cls.work / "kit")
        for step in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm Start"):
            subprocess.run(["git", "-C", kit, *step.split()], check=True)
        lines = [*map(str, code.iterdir()), f"file://{kit}", f"file://{cls.work}/gone", f"{code}/crashes", f"{code}/hangs"]
        lines += [f"{code}/python app\t{name}" for name in ("007", "NULL", "a/b=c%20")]
        (cls.work / "list").write_text("\n".join(lines), encoding="utf-8")
        program = cls.work / "flaky"
        program.write_text(FLAKY.format(program=os.environ["TRAILMARK"], work=cls.work), encoding="utf-8")

        submit = ["spark-submit", "--master", CLUSTER, "--conf", "spark.log.level=ERROR", "--conf", "spark.ui.enabled=false"]
        submit += ["--conf", "spark.sql.shuffle.partitions=2"]
        job = [HERE / "export_job.py", cls.work / "list", "--out", cls.out, "--trailmark", program, "--timeout", "15"]
        cls.printed = subprocess.run(
            [*submit, *map(str, job)], cwd=cls.work, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

        quiet = SparkSession.builder.config("spark.ui.showConsoleProgress", False).config("spark.ui.enabled", False)
        cls.spark = quiet.master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate()
        cls.addClassCleanup(cls.spark.stop)
        export_job.define_views(cls.spark, cls.out)

    def test_both_executors_worked(self) -> None:
        self.assertEqual(len(set((self.work / "executors").read_text().splitlines())), 2)

    def test_links_are_duckdbs(self) -> None:
        written = ask_duckdb(self.out, "SELECT * FROM 'links/*.parquet' ORDER BY ALL")
        self.assertEqual(written, ask_duckdb(self.out, "SELECT * FROM links ORDER BY ALL"))
        self.assertEqual({row[4] for row in written}, {"import", "http", "rpc", "queue", "declared"})
        self.assertLessEqual({"007", "NULL", "a/b=c%20"}, {row[0] for row in written})

    def test_failures_are_rows(self) -> None:
        errors = {row[0]: str(row[1]) for row in ask_duckdb(self.out, "SELECT repo, error FROM failures")}
        causes = {"broken": "no source files", "crashes": "exit status -9", "gone": "fatal", "hangs": "took over 15 s"}
        self.assertEqual(errors.keys(), causes.keys())
        for name, cause in causes.items():
            self.assertIn(cause, errors[name])
        self.assertIn("4 failed", self.printed)

    def test_a_retry_duplicates_no_row(self) -> None:
        self.assertEqual(len((self.work / "attempts").read_text()), 2)
        self.assertEqual(len(list(self.out.glob("*/repo=uploads/*"))), len(list(self.out.glob("*/repo=uploads"))))
        repeats = "SELECT count(*) - count(DISTINCT id), count(*) > 0 FROM nodes WHERE repo = 'uploads'"
        self.assertEqual(ask_duckdb(self.out, repeats), [(0, True)])

    def test_the_manuals_queries(self) -> None:
        queries = re.findall(r"```sql\n(.*?);\n```", (TOP / "ai-docs/export.md").read_text(encoding="utf-8"), re.DOTALL)
        self.assertGreater(len(queries), 5)
        for query in queries:
            with self.subTest(query):
                rows = ask_duckdb(self.out, query)
                self.assertTrue(rows)
                self.assertCountEqual(map(tuple, self.spark.sql(query).collect()), rows)
