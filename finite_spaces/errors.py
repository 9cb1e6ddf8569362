"""The error that bad input raises."""


class SpaceError(ValueError):
    """A space, a file or an argument that cannot be used. The message names the place, the cause and the mend."""
