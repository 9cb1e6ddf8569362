"""Tables of edges, distances or points, as people and programs save them."""

from finite_spaces.readers.cells import heading
from finite_spaces.readers.tables.splitting import Row
from finite_spaces.readers.tables.table import Table, parse_table, read_table

__all__ = ["Row", "Table", "heading", "parse_table", "read_table"]
