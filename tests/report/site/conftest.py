import pytest

from tests.support.filled_league import fill_league


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A mixed low-club league's, with blind nils, forfeits and the longest name allowed."""
    names = ["ada", "Ada", "faulty", "wild", "W" * 40]
    changes = {"rules.preset": "low-club", "rules.max_hands": 6, "partnerships": "mixed"}
    return fill_league(tmp_path_factory.mktemp("league"), names, 8, changes)
