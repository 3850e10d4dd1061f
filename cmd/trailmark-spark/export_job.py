"""Exports repositories in Spark's executors, and links them with Spark SQL. See ai-docs/export.md."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow
import pyarrow.parquet
from pyspark import SparkFiles
from pyspark.sql import SparkSession

URL = re.compile(r"[a-z][a-z0-9+]*://|[\w.-]+@[\w.-]+:")
CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


@dataclass(frozen=True)
class Repository:
    source: str  # a folder, or a git URL
    name: str
    is_named: bool  # by the list, and not after its source


@dataclass(frozen=True)
class Settings:
    program: str  # as Spark ships it
    out: Path
    cores: str
    timeout: float


@dataclass(frozen=True)
class Outcome:
    name: str
    status: str  # exported, unchanged or failed
    error: str = ""


def read_list(text: str) -> list[Repository]:
    repositories: dict[str, Repository] = {}
    for line in text.splitlines():
        source, _, name = (part.strip() for part in line.partition("\t"))
        if not source or source.startswith("#"):
            continue
        if URL.match(source):
            own = re.split("[/:]", source.rstrip("/"))[-1].removesuffix(".git")
        else:
            source = os.path.abspath(source)
            own = Path(source).name
        new = Repository(source, name or own, bool(name))
        if repositories.setdefault(new.name.lower(), new) != new:
            raise ValueError(f"two repositories have the name {new.name!r}; give each its own, after a tab")
    if not repositories:
        raise ValueError("it names no repository")
    return list(repositories.values())


def export(settings: Settings, repository: Repository) -> Outcome:
    """Runs in an executor. The program replaces a repository's rows whole, so a retry adds none."""
    run = partial(subprocess.run, capture_output=True, encoding="utf-8", errors="replace", timeout=settings.timeout)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            folder = repository.source
            if URL.match(folder):
                folder = os.path.join(scratch, "work" if repository.is_named else repository.name)
                clone = ["git", "clone", "--quiet", "--depth=1", "--", repository.source, folder]
                if (done := run(clone, env=os.environ | {"GIT_TERMINAL_PROMPT": "0"})).returncode != 0:
                    return Outcome(repository.name, "failed", CREDENTIALS.sub("", done.stderr.strip()))
            naming = [f"--name={repository.name}"] if repository.is_named else []
            command = [SparkFiles.get(settings.program), "export", "--json", f"--out={settings.out}", *naming, folder]
            done = run(command, env=os.environ | {"GOMAXPROCS": settings.cores})
        except subprocess.TimeoutExpired:
            return Outcome(repository.name, "failed", f"it took over {settings.timeout:g} s; raise --timeout")
    if not done.stdout:
        return Outcome(repository.name, "failed", f"exit status {done.returncode}: {done.stderr.strip()[:1000]}")
    (report,) = json.loads(done.stdout)
    return Outcome(repository.name, report["status"], report.get("error", ""))


def record_failure(out: Path, outcome: Outcome) -> None:
    """Writes the row as the program does, which may not have lived to. Its next success removes the file."""
    file = out / "failures" / f"{hashlib.sha256(outcome.name.encode()).hexdigest()}.parquet"
    draft = file.with_name(f".writing-{file.stem}")
    file.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.table({"repo": [outcome.name], "error": [outcome.error]}), draft)
    draft.replace(file)


def define_views(spark: SparkSession, out: Path) -> None:
    spark.conf.set("trailmark.dir", f"file://{out}")
    for statement in (out / "spark-views.sql").read_text(encoding="utf-8").split(";\n")[:-1]:
        spark.sql(statement)


def run_job(spark: SparkSession, repositories: list[Repository], program: Path, out: Path, timeout: float) -> list[Outcome]:
    context = spark.sparkContext
    context.addFile(str(program))
    settings = Settings(program.name, out, context.getConf().get("spark.task.cpus") or "1", timeout)
    # Sizes differ widely, so a task is only a few repositories.
    tasks = min(len(repositories), max(64 * context.defaultParallelism, len(repositories) // 10))
    outcomes = context.parallelize(repositories, tasks).map(partial(export, settings)).collect()
    for outcome in outcomes:
        if outcome.status == "failed":
            record_failure(out, outcome)
    if any(out.glob("repos/*/*.parquet")):
        define_views(spark, out)
        spark.table("links").write.mode("overwrite").parquet(f"{spark.conf.get('trailmark.dir')}/links")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="a folder or a git URL on each line, and after a tab perhaps its name")
    parser.add_argument("--out", required=True, help="the folder of the tables, which every machine mounts")
    parser.add_argument("--trailmark", required=True, type=Path, help="the program, built for the executors")
    parser.add_argument("--timeout", type=float, default=3600, help="seconds for one repository")
    args = parser.parse_args()
    out = Path(args.out).resolve()
    if URL.match(args.out) or re.search(r"[][{}*?`\\:]", str(out)):  # Spark reads those as a pattern, or a quote
        parser.error("--out must be a folder that every machine mounts, with none of []{}*?`\\: in its path")
    if not args.trailmark.is_file():
        parser.error(f"--trailmark: {args.trailmark} is no file")
    try:
        repositories = read_list(args.list.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as problem:
        parser.error(f"{args.list}: {problem}")

    spark = SparkSession.builder.appName("trailmark export").getOrCreate()
    outcomes = run_job(spark, repositories, args.trailmark.resolve(), out, args.timeout)
    for outcome in outcomes:
        if outcome.status == "failed":
            print(f"{outcome.name}: {outcome.error}", file=sys.stderr)
    print(", ".join(f"{count} {status}" for status, count in sorted(Counter(o.status for o in outcomes).items())))
    if all(outcome.status == "failed" for outcome in outcomes):
        sys.exit(2)


if __name__ == "__main__":
    main()
