"""Scripts that draw the pictures of the manual, over those in docs/images."""

from testbed.documents import DOCS

IMAGES = DOCS / "images"
