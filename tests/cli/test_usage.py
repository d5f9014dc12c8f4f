import re

import pytest
from conftest import ROOT

COMMANDS = [
    "train",
    "predict",
    "evaluate",
    "summary",
    "compare",
    "estimate",
    "convert",
    "export",
    "completion",
]


def test_version(ogive):
    assert re.fullmatch(r"ogive \d+\.\d+\.\d+\n", ogive("--version").stdout)


def test_help_is_a_command_too(ogive):
    assert ogive("help").stdout == ogive("--help").stdout
    assert ogive("help", "train").stdout == ogive("train", "--help").stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_the_manual_has_every_flag(ogive, command):
    assert command in ogive("--help").stdout
    text = ogive(command, "--help").stdout
    assert f"\n  ogive {command} " in text
    manual = set(re.findall(r"--[\w-]+", (ROOT / "docs/command-line.md").read_text()))
    assert set(re.findall(r"--\w[\w-]*", text)) <= manual


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("", "train"),
        ("fit data.csv", '"fit"'),
        ("train", "DATA"),
        ("predict model.json", "DATA"),
        ("compare data.csv --solvers --cv 3", "--cv"),
        ("estimate data.csv", "--column"),
        ("estimate data.csv --column x --level 95", "level"),
        ("train data.csv --model naive-bayes --distribution x=normal", "gaussian"),
        ("train data.csv --model naive-bayes --smoothing -1", "smoothing"),
        ("train data.csv --model gaussian-bayes --prior laplace", "--prior"),
        ("train data.csv --model bayes --discriminative", "--discriminative"),
        ("train - --test -", "standard input"),
        ("train data.csv --lable y", "--lable"),
        ("train data.csv --solver fastest", "newton-cg"),
        ("train data.csv --model tree", "linear"),
        ("train data.csv -C 0", "-C"),
        ("train data.csv -C nan", "-C"),
        ("train data.csv -C 0,5", "-C"),
        ("train data.csv -C 1 -C 2", "-C"),
        ("train data.csv -C 1 --kappa 1", "--kappa"),
        ("train data.csv -C 1 --prior none", "--prior none"),
        ("train data.csv --l1-ratio 2", "--l1-ratio"),
        ("train data.csv --l1-ratio 0.5 --prior laplace", "--l1-ratio"),
        ("train data.csv --max-iter 1.5", "--max-iter"),
        ("train data.csv --tol -1", "tol"),
        ("train data.csv --threads -1", "threads"),
        ("train data.csv --cv 1", "--cv"),
        ("train data.csv --c-values 1,2", "--cv"),
        ("train data.csv --class-weight yes", "NAME=NUMBER"),
        ("train data.csv --model linear --reference-class a", "--reference-class"),
    ],
)
def test_bad_usage_is_found_before_any_file_is_read(ogive, arguments, word):
    result = ogive(*arguments.split(), status=2)
    assert word in result.stderr
    assert result.stdout == ""


def test_an_absent_file_is_bad_input(ogive):
    assert "absent.csv" in ogive.error("train", "absent.csv")
    assert "absent.json" in ogive.error("evaluate", "absent.json", "absent.csv")
