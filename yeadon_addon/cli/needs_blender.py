"""For the commands that need Blender's Python module."""

from importlib import import_module

from ..errors import YeadonError


def require_blender(purpose: str) -> None:
    """Call before importing anything from `blender`."""
    try:
        import_module("bpy")
    except ModuleNotFoundError as error:
        raise YeadonError(
            f"{purpose} needs Blender's Python module. Install it with `pip install bpy`, on "
            "Python 3.11 or 3.13."
        ) from error
    except ImportError as error:
        raise YeadonError(
            f"{purpose} needs Blender's Python module, which lacks a system library: {error}"
        ) from error
