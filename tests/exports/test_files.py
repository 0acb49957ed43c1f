import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from cuelag.exports.files import csv_file
from cuelag.exports.tables import ExportTable


def test_a_cell_is_written_alike_in_a_column_of_one_type_and_in_a_mixed_one():
    values = [1, 1.0, True, 0, 0.0, False, 1e-05, "=1+1", "a,b", None]
    line = b'1,1.0,TRUE,0,0.0,FALSE,1e-05,\'=1+1,"a,b",\r\n'
    # The header makes every column of the first piece a mixed one.
    _, *pieces = csv_file(ExportTable(list("abcdefghij"), [values] * 5000))
    assert len(pieces) > 1
    assert b"".join(pieces) == b"a,b,c,d,e,f,g,h,i,j\r\n" + line * 5000


@given(
    st.lists(st.text(st.sampled_from('aé ,"\r\n\t\\')).map("a{}".format) | st.just(""), min_size=1)
)
def test_text_is_quoted_as_the_csv_module_does(row):
    csv.writer(expected := io.StringIO()).writerows([row, row])
    assert b"".join(csv_file(ExportTable(row, [row]), False)).decode() == expected.getvalue()
