"""Files as people really have them, from end to end. The readers' own tests go into detail."""

import gzip
import os
import subprocess

import pytest

ROWS = [
    ("1.5", "north, east", "yes"),
    ("2.25", "south", "no"),
    ("0.5", "south", "yes"),
    ("3.75", "north, east", "no"),
    ("1.25", "south", "no"),
    ("2.5", "north, east", "yes"),
]
LIBSVM = "1 1:1 3:2\n-1 2:1\n1 1:2 2:1\n-1 3:1\n1\n-1 1:1\n"


def table_text(separator=",", newline="\n", decimal=".", header=True):
    lines = [separator.join(["size", "area", "y"])] * header
    lines += [separator.join([x.replace(".", decimal), f'"{area}"', y]) for x, area, y in ROWS]
    return newline.join(lines) + newline


@pytest.fixture
def clean(ogive):
    return ogive.json(
        "train", ogive.write("clean.csv", table_text()), "--label", "y", "-o", "m.json"
    )


@pytest.mark.parametrize(
    "content",
    [
        table_text(";", decimal=","),
        table_text("\t"),
        table_text("  "),
        "\ufeff" + table_text(newline="\r\n"),
        "Sales report\n\n" + table_text(newline="\n\n") + ",,\n",
        table_text(header=False),
        table_text().encode("utf-16"),
        gzip.compress(table_text().encode(), mtime=0),
    ],
    ids=["semicolons", "tabs", "spaces", "windows", "title", "no-header", "utf-16", "gzip"],
)
def test_other_spellings_give_the_same_model(ogive, clean, content):
    result = ogive.json("train", ogive.write("other", content), "--label", 3)
    assert (result["rows"], result["coefficients"]) == (len(ROWS), clean["coefficients"])


def test_several_files_and_standard_input(ogive, clean):
    header, *lines = table_text().splitlines(keepends=True)
    first = ogive.write("first.csv", "".join([header, *lines[:2]]))
    result = ogive.json("train", first, "-", "--label", "y", input="".join([header, *lines[2:]]))
    assert result["coefficients"] == clean["coefficients"]
    assert [note.split(":")[0] for note in result["notes"] if "separated" in note] == [first]


def test_test_files_never_join_the_training_data(ogive, clean):
    files = ("clean.csv", "--label", "y", "--test", "clean.csv", "clean.csv")
    result = ogive.json("train", *files)
    assert (result["rows"], result["test"]["rows"]) == (clean["rows"], 2 * clean["rows"])
    result = ogive.json("train", "--test", "clean.csv", "clean.csv", "--label", "y")
    assert result["rows"] == result["test"]["rows"]


@pytest.mark.usefixtures("clean")
def test_prediction_matches_columns_by_name(ogive):
    sizes, areas, _ = zip(*ROWS, strict=True)
    other = ogive.table(area=areas, extra=sizes[::-1], size=sizes)
    assert ogive.predict("m.json", other) == ogive.predict("m.json", "clean.csv")
    assert '"size"' in ogive.error("predict", "m.json", ogive.table(area=areas, y=areas))


@pytest.mark.usefixtures("clean")
def test_the_trained_label_may_be_named_again(ogive):
    command = ("evaluate", "m.json", "clean.csv")
    assert ogive.json(*command, "--label", "y") == ogive.json(*command)
    assert "--label" in ogive.error(*command, "--label", "area", status=2)


def test_a_date_format_is_a_pattern(ogive, churn):
    assert "%d/%m/%Y" in ogive.error("train", *churn, "--date-format", "DD/MM/YYYY", status=2)


@pytest.mark.usefixtures("clean")
def test_notes_go_beside_the_predictions(ogive):
    result = ogive("predict", "m.json", ogive.table(size=[1, 2], area=["west", "south"]))
    assert len(result.stdout.splitlines()) == 3
    assert "area" in result.stderr


def test_the_report_states_the_prior_and_every_note(ogive, churn):
    notes = ogive.json("train", *churn)["notes"]
    text = ogive("train", *churn).stdout
    assert any("customer_id" in note for note in notes)
    assert all(note in text for note in notes)
    assert "Gaussian, C = 1 (kappa = 1), per standard deviation" in text
    assert "in the data's units" in ogive("train", ogive.write("a.svm", LIBSVM)).stdout


@pytest.mark.parametrize(
    ("last_row", "words"),
    [
        ("4O,south,no", ["data.csv:8", '"size"', '"4O"']),
        ("4,south", ["data.csv:8"]),
        ("4,south,no,5", ["data.csv:8"]),
    ],
)
def test_a_bad_row_is_named(ogive, last_row, words):
    data = ogive.write("data.csv", table_text() + last_row + "\n")
    message = ogive.error("train", data, "--label", "y", "-o", "model.json")
    assert all(word in message for word in words), message
    assert ogive.files() == [data]


def test_no_model_comes_from_half_a_file(ogive, churn):
    whole = gzip.compress(churn[0].read_bytes())
    assert "half.gz" in ogive.error("train", ogive.write("half.gz", whole[:-999]), *churn[1:])


def test_label_errors_say_what_to_do(ogive, churn):
    assert '"support_calls"' in ogive.error("train", churn[0])
    assert "--model linear" in ogive.error("train", churn[0], "--label", "monthly_fee")


def test_libsvm_indices_mean_the_same_in_every_file(ogive):
    ogive("train", ogive.write("train.svm", LIBSVM), "-o", "model.json")
    expected = ogive.predict("model.json", ogive.write("narrow.svm", "1 1:2\n"))
    odd = ogive.write("wide.svm", "# a comment\r\n1 qid:3 9:1 1:2 0:5")
    assert ogive.predict("model.json", odd) == expected


@pytest.mark.parametrize("line", ["1 2:1 2:3", "1 3:", "1 3:nan", "1,2 3:1"])
def test_a_bad_libsvm_line_is_named(ogive, line):
    assert "a.svm:7" in ogive.error("train", ogive.write("a.svm", LIBSVM + line + "\n"))


def test_a_huge_libsvm_index_takes_no_memory(ogive):
    data = ogive.write("a.svm", LIBSVM + "1 4000000000:1\n")
    assert ogive.json("train", data, "-o", "model.json")["terms"][-1] == "4000000000"
    assert len(ogive.predict("model.json", data)) == 7


def test_the_locale_and_threads_change_nothing(ogive, churn, tmp_path_factory):
    locales = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", locales / "de_DE.UTF-8"], check=True)
    german = os.environ | {"LOCPATH": str(locales), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"

    def outputs(*options, **environment):
        ogive("train", *churn, "-C", 0.5, "-o", "model.json", *options, **environment)
        uses = [
            ogive(use, "model.json", churn[0], **environment) for use in ("predict", "evaluate")
        ]
        return ogive.read("model.json"), [use.stdout for use in uses]

    assert outputs("--threads", 3, "--executor", "openmp", env=german) == outputs("--threads", 1)
