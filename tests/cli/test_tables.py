"""A table gives its numbers or a message. It never loses a row or a column in silence."""

import numpy as np
import pytest
from conftest import WORKER

pytestmark = pytest.mark.sanitized
MATRIX = [[1.5, 2, 3], [4, 5.25, -6]]
COLUMN = [[1.5], [2.25], [-3.75]]


def copy(programs, text, params=""):
    (programs.folder / "in.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    arguments = (f"Copy@DataType=F32{params}", "src=in.csv", "dst=out.npy", f"--worker={WORKER}")
    outcome = programs.assay("run", *arguments)
    outcome.rows = np.load(programs.folder / "out.npy").tolist() if outcome.status == 0 else None
    return outcome


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,5;2;3\r\n4;5,25;-6\r\n", MATRIX),
        ("1,5\t2\t3\n\t\n4\t5,25\t-6", MATRIX),
        ("a b c\n1,5 2 3\n4 5,25 -6\n", MATRIX),
        (',,\n# 5" of rain\n1.5, 2, 3,\n\n # more\n4,5.25,"-6",\n,,,\n', MATRIX),
        ("Rain,,\n1.5,2,3\n4,5.25,-6\n", MATRIX),
        ("# rain\nsep=|\n1.5|2|3\n4|5.25|-6\n", MATRIX),
        ("\ufeffaé;b😀;c\n1,5;2;3\n4;5,25;-6".encode("utf-16-be"), MATRIX),
        ("größe;b;c\n1,5;2;3\n4;5,25;-6".encode("cp1252"), MATRIX),
        ('"1,5"\n"2,25"\n"-3,75"\n', COLUMN),
        ("sep=;\n1,5\n2,25\n-3,75\n", COLUMN),
        ("1,5\n2\n3\n", [[1.5], [2], [3]]),
        ("sep=,\n1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("1,\n2,\n", [[1], [2]]),
        ("# a,b\n1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("a,b\n1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("1,5\n2,-25\n", [[1, 5], [2, -25]]),
        ("1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
    ],
)
def test_a_clear_table_is_read_in_silence(programs, text, rows):
    outcome = copy(programs, text)
    assert (outcome.rows, outcome.err) == (rows, "")


@pytest.mark.parametrize(("shape", "rows"), [("1x3", COLUMN), ("2x3", [[1, 5], [2, 25], [-3, 75]])])
def test_the_shape_tells_decimal_commas_from_separators(programs, shape, rows):
    assert copy(programs, "1,5\n2,25\n-3,75\n", f":Shape={shape}").rows == rows


@pytest.mark.parametrize(
    ("text", "rows", "warning"),
    [
        ("Wert\n1,5\n2,25\n-3,75\n", COLUMN, "one column with decimal commas, since line 1"),
        ("my weights\n1.5\n2.25\n-3.75\n", COLUMN, "'my weights' is taken as a line of headings"),
        ("NA,NA,NA\n1.5,2,3\n", MATRIX[:1], "in.csv:1: 'NA', 'NA', 'NA' is taken as"),
        ("1m,2m,3m\n1.5,2,3\n", MATRIX[:1], "is taken as a line of headings"),
        ("1,5\n2\n-3,75\n", [[1.5], [2], [-3.75]], "decimal commas, since line 2"),
        ("0,1,2\n1.5,2,3\n", [[0, 1, 2], MATRIX[0]], "in.csv:1: this line is read as numbers"),
        ("1;2;3\n1,5;2;3\n", [[1, 2, 3], MATRIX[0]], "in.csv:1: this line is read as numbers"),
        (",a,b,c\n7,1.5,2,3\n9,4,5.25,-6\n", MATRIX, "left out as an index"),
        (",0,1,2\n0,1.5,2,3\n1,4,5.25,-6\n", MATRIX, "left out as an index"),
        ('"a","b","c"\n"p",1.5,2,3\n"q",4,5.25,-6\n', MATRIX, "left out as an index"),
    ],
)
def test_a_reading_that_may_surprise_is_stated(programs, text, rows, warning):
    outcome = copy(programs, text)
    assert outcome.rows == rows and outcome.err.count(warning) == 1, outcome.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",2.25,3\n4,5,6\n", "in.csv:1: column 1 is empty"),
        ("\t1\t2\n4\t5\t6\n", "in.csv:1: column 1 is empty"),
        ("1.5,2\n,\n3,4\n", "in.csv:2: column 1 is empty"),
        ('1.5\n""\n3\n', "in.csv:2: column 1 is empty"),
        ("1,5\n2,25\n", "may be two columns, or one with decimal commas"),
        ("# my weights\n1,5\n2,25\n", "may be two columns, or one with decimal commas"),
        ("Rain by day in May\n1 2 3\n", "in.csv:1: this line has more cells than line 2; if it is"),
        ("Rain by day\n1,2,3\n4,5,6\n", "if that line is a title, start it with #"),
        ("Rain,,\na,b,c\n1,2,3\n", "if line 1 is a title, start it with #"),
        ("Rain,,\n,,\na,b,c\n1,2,3\n", "if line 1 is a title, start it with #"),
        ('"Rain"\n"1","2"\n"3","4"\n', "if that line is a title"),
        ("day,1,2\n1,2,3\n", "in.csv:1: 'day' in column 1 is not a number"),
        ("1.234;2,5\n", "'1.234' in column 1 is not a number that can be read"),
        ("1,234\t2.5\n", "may have a thousands separator"),
        ("1;2\n#NV;3\n", "in.csv:2: '#NV' in column 1"),
        ('a,b\n1,2\n"3,4\n5,6\n', "in.csv:3: a quote in this row is not closed"),
        ('a,b\n"1,2\n"3",4\n', "in.csv:2: a quote in this row is not closed"),
        ("1\t2\n".encode("utf-16")[:-1], "cannot be read as UTF-16"),
    ],
)
def test_a_table_that_is_in_doubt_is_refused(programs, text, message):
    outcome = copy(programs, text)
    assert outcome.status == 2 and message in outcome.err, outcome.err


def test_a_blank_line_in_one_column_is_named(programs):
    outcome = copy(programs, "1.5\r\n\r\n3.5\r\n")
    assert outcome.rows == [[1.5], [3.5]] and "in.csv:2: this line has no number" in outcome.err
