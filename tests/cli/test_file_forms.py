"""What spreadsheets, databases and data frames put around a table, and how they spell its cells."""

import datetime
import gzip
import io
import zipfile

import numpy as np
import pytest

NAMES = ("shop", "price", "stock", "sales")
ROWS = [
    (["Oslo", "Lima", "Pune"][i % 3], i * 7 % 11 + 0.25, 1000 + i * i % 17 * 100, i * 5 % 13 + 1)
    for i in range(36)
]
STOCK = sum(row[2] for row in ROWS)
SALES = sum(row[3] for row in ROWS)
LINEAR = ("--label", "sales", "--model", "linear")


def text_of(rows=ROWS, names=NAMES, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [names, *rows] if row)


def with_index(name, index, separator=","):
    rows = [(index(i), *row) for i, row in enumerate(ROWS)]
    return text_of(rows, (*name, *NAMES), separator)


def with_stock(spell):
    return text_of([(*row[:2], f'"{spell(row[2])}"', row[3]) for row in ROWS])


def day(stock):
    return datetime.datetime(1970, 1, 1) + datetime.timedelta(stock)


@pytest.fixture(scope="module")
def least_squares():
    x = [(1, shop == "Oslo", shop == "Pune", price, stock) for shop, price, stock, _ in ROWS]
    return np.linalg.lstsq(np.array(x, float), [row[3] for row in ROWS], rcond=None)[0]


BOX = "+---+---+---+---+\n"
FORMS = {
    "total and average": text_of() + f"Total,,{STOCK},{SALES}\nAverage,,1,2\n",
    "sums with no name": text_of() + f",,{STOCK},{SALES}\n",
    "sums in German": text_of() + f"Summe,5.1,{STOCK},{SALES}\n",
    "sums of dollars": with_stock(lambda stock: f"${stock:,}") + f',,"${STOCK:,}",{SALES}\n',
    "source below": text_of() + "\nSource: the tills\nLast updated in May\n",
    "padded source below": text_of() + ",,,\nSource: the tills,,,\n",
    "comment below": text_of() + "# end of export\n",
    "sqlcmd": text_of() + "\n(36 rows affected)\n",
    "psql": text_of([("----+----+----+----",), *ROWS, ("(36 rows)",)], separator=" | "),
    "mysql": BOX
    + text_of([], ("", *NAMES, ""), "|")
    + BOX
    + text_of([("", *row, "") for row in ROWS], (), "|")
    + BOX,
    "dos": text_of().rstrip() + "\x1a",
    "hive": text_of(separator="\x01"),
    "joined": text_of(ROWS[:1]) + text_of(ROWS[1:20]) + text_of(ROWS[20:]),
    "joined from Excel": ("\ufeff" + text_of(ROWS[:9]) + "\ufeff" + text_of(ROWS[9:])).replace(
        "\n", "\r\n"
    ),
    "pandas index": with_index([""], lambda i: i * 5 % 37),
    "pandas index of joined frames": with_index([""], lambda i: i % 18),
    "pandas index saved again": with_index(["Unnamed: 0.1"], lambda i: i * 5 % 37),
    "pandas to_string": with_index([], lambda i: i, "  "),
    "readr index": with_index(["...1"], lambda i: i * 5 % 37),
    "R row names": with_index([], lambda i: f"gene{i}", "\t"),
    "currency code": with_stock(lambda stock: f"USD {stock:,}"),
    "currency after": with_stock(lambda stock: f"{stock} zł"),
    "reais": with_stock(lambda stock: f"R$ {stock},00"),
    "long date": with_stock(lambda stock: f"{day(stock):%A, %B %d, %Y}"),
    "date of HTTP": with_stock(lambda stock: f"{day(stock):%a, %d %b %Y %T} GMT"),
    "date of a browser": with_stock(lambda stock: f"{day(stock):%m/%d/%Y, %I:%M:%S %p}"),
    "date of ctime": with_stock(lambda stock: day(stock).ctime()),
    "compact date": with_stock(lambda stock: f"{day(stock):%Y%m%dT%H%M%SZ}"),
    "date in Japanese": with_stock(lambda stock: f"{day(stock):%Y年%m月%d日}"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_fit(ogive, least_squares, form):
    result = ogive.json("train", ogive.write("a.csv", FORMS[form]), *LINEAR, "--test", "a.csv")
    assert result["rows"] == result["test"]["rows"] == len(ROWS)
    np.testing.assert_allclose(result["coefficients"][0], least_squares, rtol=1e-7)


@pytest.mark.parametrize("last", ["Average,1,1,1", "Oslo,1,1,9999", f"Oslo,1,1,{SALES}"])
def test_a_last_row_of_data_is_kept(ogive, last):
    result = ogive.json("train", ogive.write("a.csv", text_of() + last), *LINEAR)
    assert result["rows"] == len(ROWS) + 1


@pytest.mark.parametrize("newline", ["\n", "\n\n"])
def test_a_last_row_that_is_cut_short_is_no_footer(ogive, newline):
    data = ogive.write("a.csv", (text_of() + "New Y").replace("\n", newline))
    assert "the row has 1 cell" in ogive.error("train", data, *LINEAR)


def test_a_paragraph_in_the_last_cell_is_no_footer(ogive):
    data = ogive.write("a.csv", 'y,note\n0,a\n1,b\n0,"first part\n\nsecond part"\n')
    assert ogive.json("train", data, "--label", "y")["rows"] == 3


def test_a_padded_title_over_words_is_no_row(ogive):
    data = ogive.write("a.csv", "House votes,,\n,,\n" + "dem,y,n\nrep,n,y\ndem,y,y\nrep,n,n\n" * 2)
    assert ogive.json("train", data, "--label", 1)["classes"] == ["dem", "rep"]


def test_accountants_write_zero_as_a_dash(ogive):
    data = ogive.table(x=[" $ -   ", " $ 1,500.00 ", "-$ 300"])
    assert "400" in ogive("estimate", data, "--column", "x").stdout.split()


@pytest.mark.parametrize(
    ("spell", "likeness"),
    [
        (lambda stock: f"{stock / 100} kg", "an amount"),
        (lambda stock: f"${stock / 1000}K", "an amount"),
        (lambda stock: f"{day(stock):%d. Mär %Y}", "a date"),
        (lambda stock: f"{day(stock):%m:%d}", "a date or time"),
        (lambda stock: f"{day(stock):{'%F' if stock % 200 else '%F %R EST'}}", "a date"),
    ],
)
def test_amounts_and_dates_that_cannot_be_read_are_named(ogive, spell, likeness):
    result = ogive("train", ogive.write("a.csv", with_stock(spell)), *LINEAR, status=None)
    said = [line for line in (result.stdout + result.stderr).splitlines() if likeness in line]
    assert '"stock"' in said[0]


@pytest.mark.parametrize("cell", ["#DIV/0!", "########", "inf"])
def test_failed_numbers_make_no_category_however_many_they_are(ogive, cell):
    data = ogive.write("a.csv", with_stock(lambda stock: cell if stock > 1000 else stock))
    assert f'a.csv:3: column "stock": "{cell}"' in ogive.error("train", data, *LINEAR)


@pytest.mark.parametrize("model", ["logistic", "linear", "naive-bayes"])
@pytest.mark.parametrize(
    "text", ["1 1:1\n0 1:2\n1 2:1e300\n", "y,x\n0,1\n1,-1e300\n", "y,x\n0,$1\n1,1e300\n"]
)
def test_a_number_out_of_range_is_named(ogive, text, model):
    message = ogive.error("train", ogive.write("a.txt", text), "--label", 1, "--model", model)
    assert "a.txt:3: " in message
    assert "1e+140" in message


def workbook():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("[Content_Types].xml", '<?xml version="1.0"?>\n<Types/>')
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook(), "CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + b"\xff" * 504, "Excel workbook"),
        ('{"x": 1, "y": 0}\n{"x": 2, "y": 1}\n', "is JSON"),
        ("<!DOCTYPE html>\n<title>404, not found</title>\n", "web page"),
        ("% Irises\n@relation r\n@attribute x real\n@data\n1,0\n", "--skip-lines"),
        (gzip.compress(gzip.compress(b"x,y\n1,0\n", mtime=0), mtime=0), "compressed twice"),
        ("x~y\n1~0\n2~1\n", "--separator"),
    ],
    ids=["xlsx", "xls", "json", "html", "arff", "gz.gz", "tildes"],
)
def test_another_kind_of_file_is_refused_with_the_cause(ogive, content, cause):
    assert cause in ogive.error("train", ogive.write("a.csv", content), "--label", "y")
