import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    """Runs `ogive` in a folder of its own, and checks its exit status."""

    def __init__(self, folder):
        self.folder = folder
        self.path = Path(os.environ.get("OGIVE_PROGRAM", ROOT / "build-dev/ogive")).resolve()

    def __call__(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [self.path, *map(str, arguments)]
        result = subprocess.run(command, cwd=self.folder, encoding="utf-8", timeout=300, **options)
        assert status in (result.returncode, None), result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status=1, **options):
        return self(*arguments, status=status, **options).stderr

    def predict(self, *arguments):
        return list(csv.DictReader(io.StringIO(self("predict", *arguments).stdout)))

    def write(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def table(self, name="data.csv", **columns):
        with open(self.folder / name, "w", newline="", encoding="utf-8") as file:
            rows = zip(*columns.values(), strict=True)
            csv.writer(file, lineterminator="\n").writerows([columns, *rows])
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def ogive(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def public_data():
    if "OGIVE_TEST_DATA" not in os.environ:
        pytest.skip("OGIVE_TEST_DATA is not set")
    return Path(os.environ["OGIVE_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The folder of the demo's train.csv and test.csv, whose label is `churned`."""
    folder = tmp_path_factory.mktemp("example")
    subprocess.run([ROOT / "scripts/make-example", folder], check=True)
    return folder


@pytest.fixture
def churn(example):
    return (example / "train.csv", "--label", "churned")
