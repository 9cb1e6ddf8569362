"""What planning worked out about single formulas, kept so that the next review reads only those that changed."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Memo:
    """Called with a key and a function, it gives that function's value, which must be one that JSON can hold.

    The key must spell out all that the value depends on. `used` has the entries that were asked for.
    """

    earlier: dict[str, Any] = field(default_factory=dict)
    used: dict[str, Any] = field(default_factory=dict)

    def __call__(self, key: str, work: Callable[[], Any]) -> Any:
        digest = hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=16).hexdigest()
        if digest not in self.used:
            self.used[digest] = self.earlier[digest] if digest in self.earlier else work()
        return self.used[digest]
