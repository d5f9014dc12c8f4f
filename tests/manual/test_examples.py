"""Runs each page's shell and Python examples in order, in a folder of its own."""

import json
import os
import re
import shlex
import sys
import tomllib

import pytest
from desk import BUILD, HAS_MPI, Desk
from pages import BLOCKS, ROOT, texts

# These take minutes, or need a package index.
SLOW = re.compile(r"(scripts/|(python )?bench/|pip |cmake (-S|--build))[^&#\n]*")
RUN = ("shell", "python", "output")


def check_slow(command):
    """What the command names must exist."""
    words = shlex.split(command)
    if words[0] == "pip":
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        targets = [".", *(f".[{name}]" for name in extras["optional-dependencies"])]
        assert words[1:] in [["install", target] for target in targets]
    elif words[0] == "cmake":
        demo = (ROOT / "scripts/demo").read_text().splitlines()
        assert any(set(words) <= set(line.split()) for line in demo)
    else:
        script = ROOT / words[words[0] == "python"]
        assert words[0] == "python" or os.access(script, os.X_OK)
        race = (ROOT / "bench/race").rglob("*.py") if script.name == "run-race" else ()
        source = "".join(path.read_text() for path in (script, *race))
        names = re.findall(r"(?<= )--[\w-]+", command)
        for listed in re.findall(r"--(?:suites|workloads|data) (\S+)", command):
            names += [f'"{name}"' for name in listed.split(",")]
        assert [name for name in names if not re.search(rf"{name}(?![\w-])", source)] == []


def run_shell(desk, text):
    def replace(found):
        check_slow(found[2])
        return f"{found[1]}true "

    script = re.sub(rf"(^|&& )({SLOW.pattern})", replace, text, flags=re.M)
    # In a list that && joins, only the last command's failure would end the script.
    return desk(script.replace(" && ", "\n").replace("-m venv", "-m venv --without-pip"))


def is_rounded(shown, found):
    if isinstance(shown, dict):
        return shown.keys() == found.keys() and all(is_rounded(shown[k], found[k]) for k in shown)
    if isinstance(shown, list):
        return len(shown) == len(found) and all(map(is_rounded, shown, found))
    return shown == (float(f"{found:.3g}") if isinstance(found, float) else found)


@pytest.mark.parametrize(
    "page", sorted({block.page for block in BLOCKS if block.use in RUN}), ids=lambda page: page.name
)
def test_a_pages_examples_run(page, tmp_path, monkeypatch, capsys):
    blocks = [block for block in BLOCKS if block.page == page and block.use in RUN]
    if not HAS_MPI and any("mpirun" in block.text for block in blocks):
        pytest.skip("needs Open MPI, and a build tree that was built with it")
    desk, names, output = Desk(tmp_path), {}, ""
    monkeypatch.chdir(tmp_path)
    for block in blocks:
        if block.use == "shell":
            output = run_shell(desk, block.text)
        elif "mpi4py" in block.text:
            output = desk(shlex.join(["mpirun", "-n", "2", sys.executable, "-c", block.text]))
        elif block.use == "python":
            exec(compile("\n" * block.line + block.text, page, "exec"), names)
            output = capsys.readouterr().out
        elif block.language == "json":
            assert is_rounded(json.loads(block.text), json.loads(output))
        else:
            assert block.text in output


@pytest.mark.parametrize(
    "command",
    [
        "scripts/absent",
        "bench/run-race --absent",
        "bench/run-race --suites absent",
        "pip install x",
    ],
)
def test_a_wrong_command_is_noticed_without_running_it(command):
    with pytest.raises(AssertionError):
        check_slow(command)


def test_the_synopsis_has_every_command_and_only_real_flags(tmp_path):
    desk = Desk(tmp_path)
    (synopsis,) = texts("synopsis", "text")
    lines = {line.split()[1]: line for line in synopsis.splitlines()}
    assert set(lines) == set(re.findall(r"^  (\w+)  ", desk("ogive --help"), re.M))
    flag = r"(?<![\w-])--?\w[\w-]*"
    for command, line in lines.items():
        assert set(re.findall(flag, line)) <= set(re.findall(flag, desk(f"ogive {command} --help")))


def test_the_model_file_predicts_what_it_says(tmp_path):
    (tmp_path / "model.json").write_text(*texts("model", "json"))
    Desk(tmp_path)(r"printf 'plan,age\nplus,60\nplus,\n' | ogive predict model.json - -o p")
    chances = [float(line.split(",")[2]) for line in (tmp_path / "p").read_text().splitlines()[1:]]
    # The scores are -3 + 0.05 * 60 - 1, and -3 + 0.05 * 40 + 0.5 - 1.
    assert chances == pytest.approx([0.268941, 0.182426], abs=1e-6)


def test_the_error_about_a_stray_word(tmp_path):
    (message,) = texts("stray word", "text")
    rows = "".join(f"{20 + row % 50},{row % 2}\n" for row in range(1040))
    (tmp_path / "sales.csv").write_text(f"age,bought\n{rows}4O,1\n")
    assert message in Desk(tmp_path)("ogive train sales.csv --label bought", status=1)


def test_the_output_of_the_example_objective(tmp_path):
    assert texts("own objective", "text") == [Desk(tmp_path)(f"{BUILD}/examples/own_objective")]
