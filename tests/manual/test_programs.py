"""Builds the manual's C, C++ and CMake against an installed Ogive, as one project, and runs it."""

import json
import re
import shutil
from pathlib import Path

import pytest
from desk import HAS_MPI, Desk
from pages import ROOT, texts

HERE = Path(__file__).parent
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(manual C CXX)
set(CMAKE_C_FLAGS "-std=c99 -pedantic-errors -Werror")
find_package(ogive REQUIRED COMPONENTS io c)
find_package(fmt REQUIRED)

add_executable(program_c program.c)
target_link_libraries(program_c ogive::c)
add_executable(program_cpp program.cpp)
target_link_libraries(program_cpp ogive::io)

# The changed sources take the place of the library's. Its inline lists of names are one shorter.
add_executable(solver solver.cpp)
target_include_directories(solver PRIVATE changed changed/engine/include {ROOT})
target_compile_definitions(solver PRIVATE names_of=more_names name_of=new_name from_name=new_value)
target_link_options(solver PRIVATE LINKER:--allow-multiple-definition)
target_link_libraries(solver ogive::ogive fmt::fmt)

add_executable(fragments fragments.cpp)
target_link_libraries(fragments PRIVATE ogive::io)
"""
RANKS = """
add_executable(ranks ranks.cpp exchange.c)
target_link_libraries(ranks PRIVATE ogive::c)
"""


def with_fragments(host, blocks):
    """Each block gets a scope of its own, in place of the host's mark."""
    body = "".join(f"{{\n{block}}}\n" for block in blocks)
    includes = re.compile(r"^#include.*\n", re.M)
    source = (HERE / host).read_text().replace("// The manual's blocks.", includes.sub("", body))
    return "".join(includes.findall(body)) + source


def linked(use, target):
    return "".join(texts(use, "cmake")).replace("(app ", f"({target} ")


def add_solver(folder):
    """Follows the recipe on copies of the files that it changes."""
    (source,), (diff,) = texts("solver", "cpp"), texts("solver", "diff")
    changed = {source.split()[1]: source}
    for path, lines in re.findall(r"^--- (\S+)\n((?:(?!---).*\n)*)", diff, re.M):
        old, new = (
            "".join(line[1:] for line in lines.splitlines(True) if line[0] != other)
            for other in "+-"
        )
        text = (ROOT / path).read_text()
        assert text.count(old) == 1, path
        changed[path] = text.replace(old, new)
    for path, text in changed.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("programs"))
    files = {f"program.{kind}": "".join(texts("program", kind)) for kind in ("c", "cpp")}
    files["fragments.cpp"] = with_fragments("fragments.inc", texts("fragment", "cpp"))
    files["solver.cpp"] = (HERE / "new_solver.inc").read_text()
    files["CMakeLists.txt"] = PROJECT + linked("fragment", "fragments")
    if HAS_MPI:
        files["ranks.cpp"] = with_fragments("ranks.inc", texts("ranks", "cpp"))
        headers = "#include <mpi.h>\n#include <ogive/c_api.h>\n"
        files["exchange.c"] = headers + "".join(texts("ranks", "c"))
        files["CMakeLists.txt"] += RANKS + linked("ranks", "ranks")
    for name, text in files.items():
        (desk.folder / name).write_text(text)
    add_solver(desk.folder / "changed")
    desk("cmake --install build --prefix ogive")
    desk("cmake -GNinja -B made -DCMAKE_PREFIX_PATH=ogive; cmake --build made --parallel 2")
    yield desk
    shutil.rmtree(desk.folder)


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_the_programs_save_the_commands_model(desk, language):
    accuracy = float(desk(f"made/program_{language}").split()[-1])
    report = desk("ogive train train.csv --label churned --cv 5 --test test.csv -o own.json --json")
    assert accuracy == pytest.approx(json.loads(report)["test"]["accuracy"])
    desk("cmp model.json own.json")


def test_the_fragments_run(desk):
    (folder := desk.folder / "few").mkdir()
    for name in ("train.csv", "test.csv", "new.csv"):
        (folder / name).write_text("age,y,churned\n31,0,no\n45,1,no\n52,0,yes\n38,1,yes\n")
    desk("cd few; ../made/fragments")
    assert "Decision boundary" in (folder / "report.html").read_text()


@pytest.mark.skipif(not HAS_MPI, reason="needs Open MPI, and a build tree that was built with it")
def test_the_fragments_for_ranks_run(desk):
    # The log-odds of 4/5 less those of 1/3, which neither rank's rows give alone.
    assert desk("mpirun -n 2 made/ranks").split() == ["2.079442"] * 2


def test_the_new_solver_fits_every_model(desk):
    # Closed forms: log 8; the least-squares slope; 1 / (1 + e^2); and the parabola's peak.
    assert desk("made/solver").splitlines() == [
        "descent converged 2.079",
        "descent converged 2.300",
        "descent converged 0.119",
        "descent converged 3.000",
    ]
