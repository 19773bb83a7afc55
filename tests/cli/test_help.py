from arena.bots.sources.reference import REFERENCE_BOTS


def test_the_help_names_all_five_reference_bots(arena):
    shown = arena("--help").stdout
    assert [bot for bot in REFERENCE_BOTS if bot in shown] == [
        "random",
        "greedy",
        "careful",
        "tactician",
        "searcher",
    ]
