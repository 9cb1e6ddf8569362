"""Small spaces in bulk, the arrays that hold them, and the labellings of their points."""

from finite_spaces.enumeration import sampling
from finite_spaces.enumeration.families import Family, Graphs, IntegerMetrics, Trees
from finite_spaces.enumeration.labellings import count_labellings, labellings
from finite_spaces.enumeration.listed import Listed, list_spaces, read_spaces
from finite_spaces.enumeration.stacks import Block, Stack, essential_edges, graph_metrics, metric_space, shortest_paths
from finite_spaces.parts import Parts
from finite_spaces.storage import at_most, integers, store
