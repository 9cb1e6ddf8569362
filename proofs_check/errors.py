"""The error that bad input raises."""


class InputError(ValueError):
    """A formula or an option that cannot be used. The message names the place, the cause and the mend."""
