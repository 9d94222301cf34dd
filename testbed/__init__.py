"""What the tests and scripts try the product on: made-up cases, reference data and its peers.

It is not shipped, and needs neither pytest nor tests/.
"""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
