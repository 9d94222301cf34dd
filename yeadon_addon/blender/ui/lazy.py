"""Defers imports, so that enabling the add-on does not load the model.

if TYPE_CHECKING:
    from . import editing
else:
    editing = LazyModule("..editing", __package__)
"""

from importlib import import_module
from typing import Any


class LazyModule:
    def __init__(self, name: str, package: str) -> None:
        self._address = name, package

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(*self._address), attribute)
