"""The code that the manual shows, for running it."""

import re

from testbed import ROOT

DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def code_with(page, word, language="python"):
    """The page's one block of code that contains `word`."""
    (block,) = (block for block in blocks(DOCS / page, language) if word in block)
    return block
