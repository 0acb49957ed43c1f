import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuelag.exports.files import csv_file
from cuelag.exports.tables import Blocks, ExportTable


def test_a_cell_is_written_alike_in_a_column_of_one_type_and_in_a_mixed_one():
    values = [1, 1.0, True, 0, 0.0, False, 1e-05, "=1+1", "a,b", None]
    line = b'1,1.0,TRUE,0,0.0,FALSE,1e-05,\'=1+1,"a,b",\r\n'
    # An empty first row makes every column of its piece a mixed one.
    _, _, *pieces = csv_file(ExportTable(list("abcdefghij"), [[None] * 10, *[values] * 5000]))
    assert len(pieces) > 1
    assert b"".join(pieces) == b",,,,,,,,,\r\n" + line * 5000


@pytest.mark.parametrize("odd", [0.5, -0.0, 1.5, -0.25, np.nan])
def test_blocks_of_columns_are_written_as_their_rows_are(odd):
    chances = np.array([[0, 1, odd], [1.2e-5, 0.123456, 0.999996]])
    blocks = Blocks([[["=a", "b"], chances, [1, None]], [[], np.zeros((0, 3)), []]])
    assert list(blocks)[1] == ("b", 1e-5, 0.12346, 1.0, None)
    by_block, by_row = (csv_file(ExportTable(list("abcde"), rows)) for rows in (blocks, [*blocks]))
    assert b"".join(by_block) == b"".join(by_row)


@given(
    st.lists(st.text(st.sampled_from('aé ,"\r\n\t\\')).map("a{}".format) | st.just(""), min_size=1)
)
def test_text_is_quoted_as_the_csv_module_does(row):
    csv.writer(expected := io.StringIO()).writerows([row, row])
    assert b"".join(csv_file(ExportTable(row, [row]), False)).decode() == expected.getvalue()
