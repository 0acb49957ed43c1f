from cuelag.exports.files import csv_file
from cuelag.exports.tables import ExportTable


def test_a_cell_is_written_alike_in_a_column_of_one_type_and_in_a_mixed_one():
    values = [1, 1.0, True, 0, 0.0, False, 1e-05, "=1+1", "a,b", None]
    line = b'1,1.0,TRUE,0,0.0,FALSE,1e-05,\'=1+1,"a,b",\r\n'
    # The header makes every column of the first piece a mixed one.
    _, *pieces = csv_file(ExportTable(list("abcdefghij"), [values] * 5000))
    assert len(pieces) > 1
    assert b"".join(pieces) == b"a,b,c,d,e,f,g,h,i,j\r\n" + line * 5000
