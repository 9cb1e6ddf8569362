"""The results of the searches for covers and packings."""

from finite_spaces.covers.minimum import Cover
from finite_spaces.covers.packing import Packing
from finite_spaces.covers.radii import LeastRadius, ProfileStep
from finite_spaces.covers.scheduling import Progress
