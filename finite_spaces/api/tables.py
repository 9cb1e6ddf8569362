"""Tables, as users' files hold them."""

from finite_spaces.readers.cells import is_numeric
from finite_spaces.readers.options import Options
from finite_spaces.readers.tables.layouts import labelled_points
from finite_spaces.readers.tables.points import PointColumns
from finite_spaces.readers.tables.row_names import row_name_columns
from finite_spaces.readers.tables.table import Row, Table, heading, read_table
