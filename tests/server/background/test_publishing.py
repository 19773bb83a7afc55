from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.publishing.site import publishing_lock
from arena.server.background.publishing import Publisher
from tests.support.filled_league import fill_league


def test_a_site_that_is_interrupted_in_a_query_lets_go_with_no_further_error(tmp_path):
    fill_league(tmp_path, ["ada", "bob"], 1, {"boards": 1, "rules.max_hands": 1})
    with open_league(Folder(tmp_path)) as league:
        publisher = Publisher()
        with publisher.rated(league) as (session, _):
            pass
        assert publisher.step()
        session.connection().invalidate()  # As SQLAlchemy does when Ctrl-C comes during a query.
        publisher.give_up(KeyboardInterrupt())
        assert not publisher.step()
        with publishing_lock(league).acquire(blocking=False):
            pass
