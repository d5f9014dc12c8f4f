"""A folder with the files that the manual's examples take as given."""

import csv
import gzip
import os
import shutil
import subprocess
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
from pages import ROOT

BUILD = Path(os.environ.get("OGIVE_BUILD", ROOT / "build-dev")).resolve()
PROGRAM = Path(os.environ.get("OGIVE_PROGRAM", BUILD / "ogive")).resolve()
HAS_MPI = bool(shutil.which("mpirun")) and (PROGRAM.parent / "ogive-mpi.so").exists()
# As root, on few cores, and without the time that probing for fabrics takes.
MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
}


class Desk:
    def __init__(self, folder):
        self.folder = folder
        example = folder / "build/example"
        subprocess.run([ROOT / "scripts/make-example", example], check=True)
        (folder / "build/ogive").symlink_to(PROGRAM)
        (folder / "build/cmake_install.cmake").symlink_to(BUILD / "cmake_install.cmake")
        for day, name in enumerate(("train", "test"), 1):
            text = (example / f"{name}.csv").read_text()
            (folder / f"{name}.csv").write_text(text)
            (folder / f"day-{day}.csv.gz").write_bytes(gzip.compress(text.encode(), 1))
            rows = csv.DictReader(text.splitlines())
            (folder / f"{name}.svm").write_text("".join(map(_as_libsvm, rows)))
        shutil.copy(ROOT / "examples/own_objective.cpp", folder / "app.cpp")
        (folder / "hosts").write_text("localhost slots=2\n")
        rows = pyarrow.csv.read_csv(folder / "train.csv")
        pyarrow.parquet.write_table(rows, folder / "train.parquet")

    def __call__(self, script, status=0):
        """What bash prints, on both streams."""
        path = f"{PROGRAM.parent}:{os.environ['PATH']}"
        own = {"HOME": str(self.folder), "PATH": path, "PYTHONPATH": str(BUILD / "python")}
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=os.environ | MPI | own,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, f"{script}\n{done.stdout}"
        return done.stdout


def _as_libsvm(row):
    values = (int(row["months"]) / 30, int(row["support_calls"]) / 2, row["plan"] == "yearly")
    pairs = (f" {index}:{value:g}" for index, value in enumerate(values, 1) if value)
    return f"{'+1' if row['churned'] == 'yes' else '-1'}{''.join(pairs)}\n"
