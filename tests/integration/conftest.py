"""These tests hand what cuelag makes, and what its manual says, to other programs."""

import pytest

from cuelag.services.config import Config
from cuelag.services.site import Site
from support import steps


@pytest.fixture
def site(tmp_path):
    return Site(Config(home=tmp_path / "home"))


@pytest.fixture
def measured(stocked):
    steps.make_run(stocked)
    return stocked
