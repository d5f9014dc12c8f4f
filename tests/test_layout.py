"""A folder includes only from itself and from those before it."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENGINE = "runtime data objectives solvers models mpi table io workflow report capi"
ORDER = ["kernels", *(f"engine/{name}" for name in ENGINE.split()), "cli", "python"]
PUBLIC = "engine/include/ogive"
# Public headers that the solver library may not use, by the first folder that may.
LATE_HEADERS = {
    "engine/table": "encoder table",
    "engine/io": "read stored_table table_options text_sink",
    "engine/workflow": (
        "compare_models estimate_table export model_file model_options predict stream train "
        "trained_model"
    ),
    "engine/report": "html_report report",
}


def rank(path):
    if path.startswith(PUBLIC):
        late = [
            folder for folder, names in LATE_HEADERS.items() if Path(path).stem in names.split()
        ]
        return ORDER.index(late[0]) if late else -1
    (folder,) = [folder for folder in ORDER if path.startswith(folder + "/")]
    return ORDER.index(folder)


def includes():
    for top in ("kernels", "engine", "cli", "python"):
        for path in (ROOT / top).rglob("*"):
            if path.suffix in (".h", ".cpp"):
                for mark, name in re.findall(r'^#include ([<"])(.+)[>"]', path.read_text(), re.M):
                    yield path.relative_to(ROOT).as_posix(), mark, name


def test_folders_depend_only_on_earlier_ones():
    own = [
        (source, name if mark == '"' else f"engine/include/{name}")
        for source, mark, name in includes()
        if name.startswith(("ogive/", "kernels/", "engine/", "cli/", "python/"))
    ]
    assert own
    assert [(source, header) for source, header in own if rank(header) > rank(source)] == []


def test_kernels_use_no_threads_eigen_or_files():
    banned = re.compile(r"Eigen|tbb|omp\.h|thread|mutex|stream|stdio|filesystem")
    found = [(source, name) for source, _, name in includes() if source.startswith("kernels/")]
    assert found
    assert [(source, name) for source, name in found if banned.search(name)] == []


def test_no_two_headers_define_the_same_type():
    # The linker would silently merge their inline functions.
    types = Counter()
    for top in ("kernels", "engine", "cli", "python"):
        for path in (ROOT / top).rglob("*.h"):
            namespace = ""
            pattern = r"^(namespace|class|struct) ([\w:]+)(?: final)?(?: : .*)? \{"
            for kind, name in re.findall(pattern, path.read_text(), re.M):
                if kind == "namespace":
                    namespace = name
                else:
                    types[f"{namespace}::{name}"] += 1
    assert "ogive::Executor" in types
    assert [name for name, count in types.items() if count > 1] == []
