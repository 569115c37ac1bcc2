import hashlib
import subprocess
import sys

import pytest

from reportgen.errors import Refusal
from reportgen.intake import fingerprint, limits
from tests.intake.samples import HEADER, content, customers, load, refusal, repaired, save_csv

ROWS = customers()
CLEAN = [HEADER, *ROWS]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "in.csv"


def written(path, text):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(path, delimiter, ending):
    rows = [[*row[:2], str(row[2]).replace(".", ","), *row[3:]] for row in CLEAN]
    table = load(
        save_csv(path, [["Extract, March; final"], *rows], delimiter=delimiter, lineterminator=ending)
    )
    assert (content(table), table.sources[0].delimiter) == (CLEAN, delimiter)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *[("Première", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")],
        *[(word, "utf-8") for word in ("Łódź", "苞赣扮理", "Teë Vâsö-Fiçtölô", "👩‍🔬 ✅", "≥65")],
        ("Базовый тариф для всех", "cp1251"),
        *[("Łódź Śródmieście", "cp1250"), ("İstanbul Beyoğlu", "cp1254"), ("Θεσσαλονίκη", "cp1253")],
        *[("서울특별시 똠", "cp949"), ("東京都の髙島屋", "cp932"), ("20°C", "cp1252")],
        *[(word, "cp1252") for word in ("Don’t know", "£50 a month", "From ¥500", "Größe über 5 m²")],
        *[("Łódź Śródmieście", "iso8859-2"), ("Москва и Казань", "koi8-r"), ("北京市海淀区", "gbk")],
        *[("表示のソフト", "cp932"), ("เชียงใหม่", "cp874"), ("£50 a month", "utf-8")],
    ],
)
def test_encodings(path, word, encoding):
    rows = [HEADER, *([*row[:3], word, row[4]] for row in ROWS)]
    table = load(save_csv(path, rows, encoding))
    assert content(table) == rows
    assert load(path, encoding=table.sources[0].encoding).sources == table.sources


def test_a_guess_is_shown_by_its_words_however_late_they_come(path):
    rows = [HEADER, *[ROWS[0]] * 15_000, ["K", 1, 2, "Kraków Podgórze, Łódź", "No"]]
    assert load(save_csv(path, rows, "cp1250")).sources[0].sample_words == ("Kraków", "Podgórze", "Łódź")
    assert load(path, encoding="cp1250").sources[0].sample_words == ()
    assert load(save_csv(path, rows)).sources[0].sample_words == ()


def test_a_named_encoding(path):
    save_csv(path, [["Town", "Churn"], ["Łódź", 1]], "cp1250")
    assert content(load(path, encoding="cp1250"))[1] == ["Łódź", 1]
    assert "line 2" in refusal(path, encoding="utf-8")
    assert "unknown" in refusal(path, encoding="klingon")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("sep=:\nName:Churn\na,b:1\n", [["a,b", 1]]),
        ('Name, Churn\n "a, b", 1\n"c, ""d""", "0"', [["a, b", 1], ['c, "d"', 0]]),
        ('Name,Churn\n"a\r\nb, c",1\n5" disk,0\n', [["a\r\nb, c", 1], ['5" disk', 0]]),
        ("Name,Churn\na,1,\nb,0,,\n\x1a", [["a", 1], ["b", 0]]),
        ('Key,Note,Churn\nk,"a, b\nc, d",1\n', [["k", "a, b\nc, d", 1]]),
        ("Name, first;Churn\na;1\n", [["a", 1]]),
        ("Churn\n0,5\n1,25\n", [[0.5], [1.25]]),
        (f"Name,Churn\n{'x' * 200_000},1\n", [["x" * 200_000, 1]]),
    ],
    ids=range(8),
)
def test_quotes_and_odd_lines(path, text, rows):
    assert content(load(written(path, text)))[1:] == rows


def test_short_rows_are_filled_in_place(path):
    table = load(save_csv(path, [HEADER, ROWS[0], ROWS[1][:4], *ROWS[2:]]))
    assert content(table) == [HEADER, ROWS[0], [*ROWS[1][:4], None], *ROWS[2:]]
    assert repaired(table.repairs, "short-rows") == (1, ("row 3",))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("a,1,No\nSmith, J,2,Yes\nc,3,No\n", "row 3 has 4 fields"),
        ('a,1,No\n"b,2,Yes\nc,3,No\n', "line 3"),
        ('a,1,No\n"b,2,Yes\n"c",3,No\nd,4,No\n', "line 3"),
        ('a,1,No\n"b,2,Yes\nc",3,No\nd,4,No\n', "line 3"),
        ('a,1,No\nb,2,"Ye', "line 3"),
        ("a,1,No\nb,2", "cut off"),
    ],
)
def test_rows_are_never_swallowed_or_shifted(path, lines, words):
    assert words in refusal(written(path, "Name,Tenure,Churn\n" + lines))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"PK\x03\x04 cut short", "cut short"),
        (b"PAR1\x15 cut short", "cut short"),
        (b"\xd0\xcf\x11\xe0 cut short", "cut short"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"%PDF-1.7\n\xff\xfe\x00\x01", "PDF"),
        (b"<html><table><tr><td>Churn</td></tr></table>", "web page"),
        (b'[{"Churn": 1}]', "JSON"),
        (bytes(range(256)) * 9, "not a workbook"),
        ("Churn,Plan\n1,a\n".encode("utf-16-le"), "--encoding"),
        (b'"Plan,Churn"\n"a,1"\n', "one column"),
    ],
    ids=range(13),
)
def test_what_is_not_a_table(tmp_path, data, words):
    (tmp_path / "wrong.xls").write_bytes(data)
    message = refusal(tmp_path / "wrong.xls")
    assert "wrong.xls" in message
    assert words in message


def test_text_named_as_a_workbook(tmp_path):
    assert content(load(save_csv(tmp_path / "export.xls", CLEAN, delimiter="\t"))) == CLEAN


def test_the_fingerprint(path):
    table = load(save_csv(path, CLEAN))
    assert table.sources[0].sha256 == fingerprint(path) == hashlib.sha256(path.read_bytes()).hexdigest()
    assert table.sources[0].file == "in.csv"
    with pytest.raises(Refusal, match="does not exist"):
        fingerprint(path.with_name("other.csv"))
    assert "folder" in refusal(path.parent)


@pytest.mark.parametrize(("limit", "most"), [("ROWS", 299), ("COLUMNS", 4), ("CELLS", 1499)])
def test_the_limits(path, monkeypatch, limit, most):
    save_csv(path, [HEADER, *customers(300)])
    monkeypatch.setattr(limits, limit, most)
    assert f"{most:,}" in refusal(path)
    monkeypatch.setattr(limits, limit, most + 1)
    assert load(path).size == 300


@pytest.mark.slow
def test_importing_leaves_the_heavy_libraries_alone():
    code = "import sys, reportgen.intake; print({'pandas', 'pyreadstat'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_key_that_repeats_only_far_down_is_one_value(path):
    keys = [f"K{number}" for number in range(3000)]
    path.write_text("Key,Churn\n" + "".join(f"{key},No\n" for key in [*keys, "K1", " K2 ", ""]))
    column = load(path).column("Key")
    assert column.spellings.to_pylist() == keys and column.codes[-3:].tolist() == [1, 2, -1]


@pytest.mark.parametrize(
    ("ending", "is_noted"),
    [
        *[(ending, True) for ending in ("12", "9", "")],
        *[(ending, False) for ending in ("1250", "980", "77.5", "12\n", "\n")],
    ],
)
def test_a_last_value_that_may_be_cut_short_is_noted(path, ending, is_noted):
    table = load(written(path, "Name,Churn,Fee\na,No,1250\nb,Yes,310\nc,No,475\nd,Yes," + ending))
    assert [repair.places for repair in table.repairs if repair.code == "cut-off"] == [("row 5",)] * is_noted


@pytest.mark.parametrize("ending", ["1", ""])
def test_a_last_value_that_its_column_has_had_before_is_whole(path, ending):
    table = load(written(path, "Name,Churn,Fee\na,No,10\nb,Yes,1\nc,No,\nd,Yes," + ending))
    assert not [repair for repair in table.repairs if repair.code == "cut-off"]
