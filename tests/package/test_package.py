"""Installs the existing build, moves it, and builds other people's programs against it."""

import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OGIVE_BUILD", ROOT / "build-dev")).resolve()
# The log-odds of 1/3, and those of 4/5 less that.
FIT = (
    "intercept -0.693147, slope 2.079442\nP(pass) is 0.333333 without revising and 0.800000 with\n"
)


def run(*command, status=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout if status == 0 else result.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cmake", "--install", BUILD, "--prefix", folder / "first", "--component", "Unspecified")
    return (folder / "first").rename(folder / "moved")


def flags(prefix, package):
    (found,) = prefix.rglob("pkgconfig")
    environment = {**os.environ, "PKG_CONFIG_PATH": str(found)}
    words = run("pkg-config", "--cflags", "--libs", package, env=environment)
    return [*shlex.split(words), f"-Wl,-rpath,{found.parent}"]


def configure(prefix, source, build, *options, status=0):
    command = ["cmake", "-GNinja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"]
    return run(*command, *options, status=status)


def project(folder, languages, *lines):
    head = ["cmake_minimum_required(VERSION 3.22)", f"project(app {languages})"]
    (folder / "CMakeLists.txt").write_text("\n".join([*head, *lines, ""]))
    return folder


def test_no_package_file_knows_where_it_was_made(prefix):
    files = [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]
    assert len(files) > 5
    places = re.compile("|".join(re.escape(str(path)) for path in (ROOT, BUILD, prefix.parent)))
    assert [path for path in files if places.search(path.read_text())] == []


def test_the_examples_build_with_cmake(prefix, tmp_path):
    configure(prefix, ROOT / "examples", tmp_path)
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "fit") == run(tmp_path / "fit_c") == FIT
    output = run(tmp_path / "own_objective")
    _, squared, _, logistic, _ = zip(*map(str.split, output.splitlines()[1:]), strict=True)
    assert len(set(logistic)) == 1
    # Where it gives up on the far row, squared error fits the others' share, 4/5.
    assert squared[-1] == "1.386" != squared[0]


def test_the_solver_library_needs_no_reader(prefix, tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("ICU", "LibArchive", "Boost")]
    lines = [
        "find_package(ogive REQUIRED ${parts})",
        f"add_executable(app {ROOT}/examples/fit.cpp)",
    ]
    project(tmp_path, "CXX", *lines, "target_link_libraries(app ogive::ogive)")
    configure(prefix, tmp_path, tmp_path / "build", *hidden)
    assert not re.search("icu|archive", (tmp_path / "build/build.ninja").read_text())
    if list(prefix.rglob("libogive.a")):
        assert "LibArchive" in configure(
            prefix, tmp_path, tmp_path / "build", "-Dparts=io", status=1
        )


def test_a_project_in_c_alone(prefix, tmp_path):
    lines = ["find_package(ogive REQUIRED c)", f"add_executable(app {ROOT}/examples/fit.c)"]
    project(tmp_path, "C", *lines, "target_link_libraries(app ogive::c)")
    configure(prefix, tmp_path, tmp_path / "build")
    run("cmake", "--build", tmp_path / "build")
    assert run(tmp_path / "build/app") == FIT


def test_a_native_host_borrows_matrices_and_fits_concurrently(prefix, tmp_path):
    source = Path(__file__).with_name("host.cpp")
    run("c++", "-std=c++20", "-march=native", source, "-o", tmp_path / "a", *flags(prefix, "ogive"))
    assert run(tmp_path / "a") == "passed\n"


def test_a_c_program_links_by_pkg_config(prefix, tmp_path):
    run("cc", "-std=c99", ROOT / "examples/fit.c", "-o", tmp_path / "a", *flags(prefix, "ogive-c"))
    assert run(tmp_path / "a") == FIT


def test_each_header_compiles_alone_without_eigen(prefix):
    # The examples compile ogive.h, the one header that includes Eigen, and mpi.h.
    headers = [h for h in (prefix / "include/ogive").iterdir() if h.stem not in ("ogive", "mpi")]
    assert len(headers) > 20

    def check(header):
        command = [
            "c++",
            "-std=c++20",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-fsyntax-only",
            "-xc++",
            "-",
        ]
        run(*command, f"-I{prefix}/include", input=f"#include <ogive/{header.name}>\n")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(check, headers))
