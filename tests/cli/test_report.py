"""The report as a file and in a browser."""

import re
import shutil

import numpy as np
import pytest
from browser import Browser
from report_page import parse

HOSTILE = ["<script>alert(1)</script>", "</svg></table><img src=x>", "=1+1", "\"' &amp; <!--"]
MOST_BYTES = 2_000_000


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    opened = Browser(program, tmp_path_factory.mktemp("chromium"))
    yield opened
    opened.close()


def check(browser, path, **view):
    browser.open(path, **view)
    assert browser.complaints() == []
    assert [url for url in browser.requests() if url != "data:,"] == [path.as_uri()]
    assert browser.value("document.documentElement.scrollWidth <= innerWidth")
    assert browser.value("document.querySelectorAll('script,img,iframe').length") == 0
    assert path.stat().st_size < MOST_BYTES
    assert not re.search(r"\b(nan|inf)\b", " ".join(re.findall("<[^>]+>", path.read_text())))
    return browser.value("[...document.querySelectorAll('h2')].map(one => one.textContent)")


def test_the_browser_would_notice_a_fault(browser, tmp_path):
    (tmp_path / "bad.html").write_text('<svg><path d="M nan"/></svg><img src="absent.png">')
    browser.open(tmp_path / "bad.html")
    assert any("nan" in str(complaint) for complaint in browser.complaints())
    assert (tmp_path / "absent.png").as_uri() in browser.requests()


@pytest.mark.parametrize(
    ("command", "sections"),
    [
        (
            "train --label churned --cv 3",
            "Summary,Metrics,Coefficients,Predictions,Decision boundary,Convergence,"
            "Regularization path",
        ),
        ("train --label plan --prior none", "Coefficients,Predictions,Decision boundary"),
        ("train --label months,support_calls --model linear", "Residuals,Fitted surface"),
        ("train --label plan --model gaussian-bayes", "Class parameters,Decision boundary"),
        ("train --label churned --model bayes --only plan,support_calls", "Decision boundary"),
        (
            "train --label churned --model naive-bayes --distribution support_calls=poisson "
            "--plot support_calls,plan",
            "Class parameters,Predictions,Decision boundary",
        ),
        ("compare --label churned", "Models,Held-out predictions,Decision boundary"),
        ("compare --label months --model linear", "Models,Held-out predictions,Fitted surface"),
        ("compare --label churned --solvers", "Solvers,Convergence,Best fit"),
    ],
)
def test_each_kind_of_report_opens_cleanly_on_a_phone(ogive, example, browser, command, sections):
    ogive(*command.split(), example / "train.csv", "--report", "report.html")
    assert set(check(browser, ogive.folder / "report.html", width=360)) >= set(sections.split(","))


def test_evaluate_in_light_and_dark(ogive, churn, example, browser):
    ogive("train", *churn, "-o", "model.json")
    ogive("evaluate", "model.json", example / "test.csv", "--report", "report.html")
    assert "On all 1,000 test rows" in ogive.read("report.html")
    for scheme, dark in [("light", False), ("dark", True)]:
        assert "Predictions" in check(browser, ogive.folder / "report.html", scheme=scheme)
        style = "getComputedStyle(document.body)"
        page, ink = browser.value(f"[{style}.backgroundColor, {style}.color]")
        assert [int(re.search(r"\d+", one)[0]) < 128 for one in (page, ink)] == [dark, not dark]


@pytest.mark.parametrize("command", ["train", "compare", "train --model naive-bayes"])
def test_users_text_stays_text(ogive, browser, command):
    random = np.random.default_rng(0)
    columns = {name: random.normal(size=80) for name in HOSTILE[:1]}
    name = ogive.table("<b>.csv", **columns, **{HOSTILE[1]: HOSTILE * 20}, y=np.repeat(HOSTILE, 20))
    ogive(*command.split(), name, "--label", "y", "--report", "report.html")
    check(browser, ogive.folder / "report.html")
    text = browser.value("document.body.innerText")
    assert all(one in text for one in [*HOSTILE, "<b>.csv"])
    assert browser.value("document.querySelectorAll('b').length") == 0


@pytest.mark.parametrize("command", ["train", "compare --cv 2"])
def test_many_classes_and_long_names(ogive, browser, command):
    random = np.random.default_rng(0)
    y = np.arange(2000) % 100
    x = random.normal(size=(100, 12))[y] + 0.5 * random.normal(size=(2000, 12))
    columns = {f"{'é&' * 500}{at}": values for at, values in enumerate(x.T)}
    ogive.table(**columns, y=[f"{'<long>' * 100}{label}" for label in y])
    ogive(*command.split(), "data.csv", "--label", "y", "--report", "report.html")
    assert "Decision boundary" in check(browser, ogive.folder / "report.html", width=360)


@pytest.mark.parametrize("model", ["logistic", "linear", "naive-bayes"])
def test_a_million_features(ogive, model):
    random = np.random.default_rng(0)
    lines = [
        f"{row % 2} {7 + row % 2}:1 {random.integers(10, 1_000_000)}:1 1000000:1\n"
        for row in range(200)
    ]
    ogive("train", ogive.write("data.svm", "".join(lines)), "--model", model, "--report", "r.html")
    assert (ogive.folder / "r.html").stat().st_size < MOST_BYTES
    titles = parse(ogive.read("r.html")).chart("The two strongest features").titles
    assert sorted(titles) == ["Feature 7", "Feature 8"]


@pytest.mark.parametrize(
    ("options", "x", "y"),
    [
        ("--prior none", [1, 2, 3, 4], [0, 0, 1, 1]),
        ("--ignore x", [1, 2, 3, 4], [0, 1, 0, 1]),
        ("--prior none", [5, 5, 5, 5], [0, 1, 0, 1]),
        ("--prior none", [0, 1e120, 0, 1e120, 1e120], [0, 1, 1, 0, 1]),
        ("--model gaussian-bayes", [4e9, 4e9 + 2, 4e9 + 4, 4e9 + 6], [0, 0, 1, 1]),
        ("--model linear", [0, 1, 2, 4], [1, 3, 5, 9]),
        ("--model linear", [0, 1, 2, 4], [7, 7, 7, 7]),
        ("--fractional-labels", [0, 1, 2, 4], [0, 0.3, 0.5, 1]),
        ("--solver gradient --step 1e6", [0, 1, 2, 4], [0, 1, 0, 1]),
    ],
)
def test_degenerate_fits_still_give_a_sound_page(ogive, browser, options, x, y):
    arguments = ("train", ogive.table(x=x, y=y), "--label", "y", *options.split())
    status = ogive(*arguments, status=None).returncode
    ogive(*arguments, "--report", "report.html", status=status)
    check(browser, ogive.folder / "report.html")
    assert ("The fit did not converge" in ogive.read("report.html")) == (status == 3)


@pytest.mark.parametrize(
    ("arguments", "status", "word"),
    [
        ("train data.html --report data.html", 2, "overwrite"),
        ("train data.html --report link.html", 2, "overwrite"),
        ("train absent.csv --test data.html --report ./data.html", 2, "overwrite"),
        ("train absent.csv -o new.html --report ./new.html", 2, "overwrite"),
        ("train absent.csv --warm-start data.html --report data.html", 2, "overwrite"),
        ("train --report other.csv absent.csv", 2, "does not end in .html"),
        ("evaluate data.html absent.csv --report data.html", 2, "overwrite"),
        ("compare data.html --report data.html", 2, "overwrite"),
        ("train absent.csv --report -", 2, "standard output"),
        ("train absent.csv --report no/such/folder.html", 1, "folder.html"),
        ("compare absent.csv --solvers --report no/such/folder.html", 1, "folder.html"),
        ("train absent.csv --plot a,b", 2, "--report"),
        ("train absent.csv --plot a,b,c --report old.html", 2, "one or two"),
        ("train data.html --label y --plot y --report old.html", 2, "not a feature"),
        ("train data.html --label y --plot x,1 --report old.html", 2, "twice"),
        ("train data.html --label y --plot z --report old.html", 1, '"z"'),
        ("compare data.html --label y --reference-class w --plot z --report old.html", 1, '"z"'),
        ("train absent.csv --report old.html", 1, "absent.csv"),
    ],
)
def test_a_bad_request_is_refused_first_and_changes_no_file(ogive, arguments, status, word):
    for name in ("data.html", "other.csv", "old.html"):
        ogive.table(name, x=[0.5, 1, 2, 4], y=[0, 1, 0, 1])
    (ogive.folder / "link.html").symlink_to("data.html")
    before = {name: ogive.read(name) for name in ogive.files()}
    assert word in ogive.error(*arguments.split(), status=status)
    assert {name: ogive.read(name) for name in ogive.files()} == before
