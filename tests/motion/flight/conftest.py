import pytest

from yeadon_addon.body.subject import anatomy_of
from yeadon_addon.formats.sources import load_body


@pytest.fixture(scope="session")
def anatomy():
    return anatomy_of(load_body("male"))
