"""The templates of the pages. Whatever they insert is escaped, unless it is markup that this package has built."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from exactwidth.report.console import printable


@cache
def environment() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
