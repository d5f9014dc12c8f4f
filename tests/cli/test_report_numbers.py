"""What the report draws, read back from its SVG and compared with scikit-learn and SciPy."""

import numpy as np
import pytest
from report_page import parse
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from statsmodels.api import Logit, add_constant
from statsmodels.stats.proportion import proportion_confint

# A place is written to a tenth of a pixel, on an axis of about 250.
DRAWN = 1e-3


def exact(c=np.inf):
    return LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12)


def problem(ogive, classes=2, rows=400, name="data.csv", seed=0, **more):
    """`b` and `d` are the strongest, though `a` has the largest weight."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 4))
    slopes = np.array([[0.3, 2, 0.1, -1.5], [0.2, -1, 0.1, -2], [0, 0, 0, 0]])[3 - classes :]
    y = (x @ slopes.T + random.gumbel(size=(rows, classes))).argmax(axis=1)
    x = x * [0.01, 1, 1, 10] + [1, 0, 3, 50]
    ogive.table(name, **dict(zip("abcd", x.T, strict=True)), y=y, **more)
    return x, y


def report(ogive, *arguments):
    ogive(*arguments, "--report", "report.html")
    return parse(ogive.read("report.html"))


def train(ogive, *options):
    return report(ogive, "train", "data.csv", "--label", "y", *options)


def distances(points, line):
    """From each point to the nearest place on the line."""
    starts, steps = line[:-1], np.diff(line, axis=0)
    offsets = points[:, None] - starts
    shares = ((offsets * steps).sum(axis=2) / ((steps**2).sum(axis=1) + 1e-30)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * steps, axis=2).min(axis=1)


def assert_same_curve(drawn, true):
    assert distances(drawn, true).max() < DRAWN
    assert distances(true, drawn).max() < 0.01


def test_curves_of_weighted_test_rows(ogive):
    weights = np.arange(400) % 4
    x, y = problem(ogive, w=weights)
    new_x, new_y = problem(ogive, name="test.csv", seed=1, w=weights)
    page = train(ogive, "--weight", "w", "--prior", "none", "--test", "test.csv")
    p = exact().fit(x, y, weights).predict_proba(new_x)[:, 1]
    given = {"sample_weight": weights}

    roc = page.chart("ROC")
    assert_same_curve(roc.line("c1"), np.transpose(metrics.roc_curve(new_y, p, **given)[:2]))
    assert roc.figures("AUC") == [round(metrics.roc_auc_score(new_y, p, **given), 4)]
    chart = page.chart("Precision and recall")
    assert chart.figures("AP") == [round(metrics.average_precision_score(new_y, p, **given), 4)]
    precision, recall, _ = metrics.precision_recall_curve(new_y, p, **given)
    best = [precision[recall == level].max() for level in np.unique(recall)[1:]]
    steps = np.column_stack([np.unique(recall).repeat(2)[1:-1], np.repeat(best, 2)])
    assert_same_curve(chart.line("c1"), steps)
    cells = page.titled("figure", "Confusion matrix").all("td")
    counts = metrics.confusion_matrix(new_y, p > 0.5, **given)
    assert [float(cell.children[0]) for cell in cells] == counts.ravel().tolist()


def test_calibration(ogive):
    x, y = problem(ogive)
    chart = train(ogive, "--prior", "none").chart("Calibration")
    p = exact().fit(x, y).predict_proba(x)[:, 1]
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy="quantile")
    assert chart.dots() == pytest.approx(np.column_stack([predicted, observed]), abs=DRAWN)
    limits = proportion_confint(40 * observed[0], 40, method="wilson")
    assert chart.line("c1 thin")[:, 1] == pytest.approx(limits, abs=DRAWN)


def test_each_class_against_the_rest(ogive):
    x, y = problem(ogive, classes=3)
    page = train(ogive, "--model", "gaussian-bayes")
    p = QuadraticDiscriminantAnalysis(tol=0).fit(x, y).predict_proba(x)
    areas = metrics.roc_auc_score(y, p, multi_class="ovr", average=None)
    assert page.chart("ROC").figures("AUC") == pytest.approx(areas, abs=3e-4)


def test_a_sample_stands_for_all_rows_and_keeps_a_rare_class(ogive):
    random = np.random.default_rng(0)
    y = np.zeros(500_000, int)
    y[-40:] = 1
    x = (100 * (random.normal(size=len(y)) + 2 * y)).round()
    ogive.write("data.csv", "x,y\n" + "".join(map("{:.0f},{}\n".format, x, y)))
    page = train(ogive, "--threads", 1)
    assert "random sample" in page.section("Predictions").text
    assert page.chart("ROC").figures("AUC") == pytest.approx(
        [metrics.roc_auc_score(y, x)], abs=2e-3
    )
    cells = page.titled("figure", "Confusion matrix").all("td")
    counts = [float(cell.children[0].replace(",", "")) for cell in cells]
    assert np.reshape(counts, (2, 2)).sum(axis=1) == pytest.approx([499_960, 40], abs=1)
    again = train(ogive, "--threads", 2, "--memory", "16M")
    for title in ("Predictions", "Decision boundary"):
        drawn = [[one.attributes for one in own.section(title).all()] for own in (page, again)]
        assert drawn[0] == drawn[1]


@pytest.mark.parametrize(("options", "columns"), [((), [1, 3]), (("--plot", "4,C"), [3, 2])])
def test_the_boundary_is_where_the_probability_is_a_half(ogive, options, columns):
    x, y = problem(ogive)
    page = train(ogive, "--prior", "none", *options)
    chart = page.chart("Over the rows" if options else "The two strongest features")
    if not options:
        columns = columns if chart.titles[0] == "b" else columns[::-1]
    assert chart.titles == ["abcd"[column] for column in columns]
    rows = LinearRegression().fit(x[:, columns], x).predict(chart.line("ink"))
    assert exact().fit(x, y).predict_proba(rows)[:, 1] == pytest.approx(0.5, abs=0.003)
    for label in (0, 1):
        dots = np.sort(chart.dots(f"c{label}"), axis=0)
        true = np.sort(x[y == label][:, columns], axis=0)
        assert (np.abs(dots - true) < DRAWN * np.ptp(x[:, columns], axis=0)).all()


def test_a_bayes_boundary_marginalises_the_other_columns(ogive):
    x, y = problem(ogive)
    chart = train(ogive, "--model", "gaussian-bayes", "--plot", "b,d").chart("Over the rows")
    model = QuadraticDiscriminantAnalysis().fit(x[:, [1, 3]], y)
    assert model.predict_proba(chart.line("ink"))[:, 1] == pytest.approx(0.5, abs=0.004)


def test_one_feature_gives_the_curve_itself(ogive):
    ogive.table(x=[0, 0, 0, 1, 1, 1, 1, 1], y=[1, 0, 0, 1, 1, 1, 1, 0])
    x, p = train(ogive, "--prior", "none").chart("Over the rows").line("c1").T
    assert p == pytest.approx(special.expit(-0.693147 + 2.079442 * x), abs=DRAWN)


def test_coefficients_and_intervals(ogive):
    x, y = problem(ogive)
    section = train(ogive, "--prior", "none", "--level", 0.9).section("Coefficients")
    fit = Logit(y, add_constant(x)).fit(disp=False)
    header, *rows = section.rows()
    assert header[2:] == "Estimate,Std. error,z,p,Lower 90%,Upper 90%,Odds ratio".split(",")
    found = np.array([row[2:4] + row[6:8] for row in rows], float)
    true = np.column_stack([fit.params, fit.bse, fit.conf_int(0.1)])
    assert found == pytest.approx(true, rel=1e-5)
    ticks = section.all("text")
    places = [float(tick.attributes["x"][:-1]) for tick in ticks]
    scale = np.polyfit(places, [float(tick.text) for tick in ticks], 1)
    ends = [bar.attributes["x2"][:-1] for bar in section.all("line") if "y1" in bar.attributes]
    assert np.polyval(scale, np.array(ends, float)) == pytest.approx(
        true[1:, 3] * x.std(axis=0), abs=0.01
    )


def test_a_bayes_models_weights_are_shown_apart_from_what_classes_share(ogive):
    random = np.random.default_rng(0)
    y = np.arange(90) % 3
    x = random.poisson(1 + 3 * np.eye(3)[y])
    ogive.table(**dict(zip("abc", x.T, strict=True)), y=y)
    page = train(ogive, "--model", "naive-bayes", "--distribution", "multinomial")
    found = [float(row[2]) for row in page.section("Coefficients").rows() if row[0] in "abc"]
    true = MultinomialNB().fit(x, y).feature_log_prob_
    assert found == pytest.approx((true - true.mean(axis=0)).ravel(), rel=1e-5)


def test_residuals(ogive):
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 2))
    y = x @ [1, 2] + random.standard_t(4, 200)
    ogive.table(a=x[:, 0], b=x[:, 1], y=y)
    page = train(ogive, "--model", "linear")
    fitted = LinearRegression().fit(x, y).predict(x)
    true = np.column_stack([fitted, y - fitted])
    dots = page.chart("Residuals").dots()
    assert len(dots) == 200
    assert np.linalg.norm(true[:, None] - dots, axis=2).min(axis=1).max() < 0.01
    normal = stats.norm.ppf((np.arange(200) + 0.5) / 200)
    quantiles = np.column_stack([normal, np.sort(y - fitted)])
    assert page.chart("Normal Q-Q").dots() == pytest.approx(quantiles, abs=0.01)


def test_a_small_fit_gets_its_path_unasked(ogive):
    x, y = problem(ogive)
    line = train(ogive).chart("Weights").line("", "x", name="b")
    assert len(line) > 5
    standard = (x - x.mean(axis=0)) / x.std(axis=0)
    true = [exact(c).fit(standard, y).coef_[0, 1] for c in line[:, 0]]
    assert line[:, 1] == pytest.approx(true, abs=0.01)


def test_steps_are_overlaid(ogive):
    x, y = np.array([0, 0, 0, 1, 1, 1, 1, 1]), np.array([1, 0, 0, 1, 1, 1, 1, 0])
    ogive.table(x=x, y=y)
    options = ("compare", "data.csv", "--label", "y", "--prior", "none", "--solver", "gradient")
    runs = ogive.json(*options, "--step", "0.05,0.5,50")["solvers"]
    assert [(run["step"], run["converged"]) for run in runs] == [
        (0.05, True),
        (0.5, True),
        (50, False),
    ]
    chart = report(ogive, *options, "--step", "0.05,0.5,50").chart("By work")
    assert "gradient, step 50 (diverged)" in chart.caption
    optimum = metrics.log_loss(y, np.where(x, 0.8, 1 / 3), normalize=False)
    for style, run in zip(["c0", "c1"], runs, strict=False):
        passes, gaps = chart.line(style, "xy").T
        assert gaps[0] == pytest.approx(8 * np.log(2) - optimum, rel=0.02)
        assert passes[-1] == pytest.approx(run["passes"], rel=0.02)


def test_compared_models_are_drawn_on_held_out_rows(ogive):
    """The joint table learns these coin flips by heart, and so ranks its own rows well."""
    random = np.random.default_rng(0)
    cells = random.integers(2, size=(11, 600))
    ogive.table(**dict(zip("abcdefghijy", cells, strict=True)))
    page = report(ogive, "compare", "data.csv", "--label", "y")
    assert "bayes: AUC" in page.chart("ROC").caption
    assert page.chart("ROC").figures("AUC") == pytest.approx([0.5] * 7, abs=0.08)
    assert len(page.section("Decision boundary").all("svg")) == 7
    assert train(ogive, "--model", "bayes").chart("ROC").figures("AUC")[0] > 0.9
