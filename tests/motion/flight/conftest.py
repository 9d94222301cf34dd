import pytest

from yeadon_addon.body.subject import subject_of
from yeadon_addon.formats.sources import load_body


@pytest.fixture(scope="session")
def subject():
    return subject_of(load_body("male"))
