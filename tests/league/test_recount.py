"""Every published figure, counted again from the export by code that shares nothing with the arena's.

An interval is checked by giving the arena's method the boards that are counted here.
"""

import csv
import html
import re
from collections import Counter, defaultdict
from statistics import fmean

import pytest
import trueskill

from arena.analysis.bot_report import read_report
from arena.ratings.intervals import interval
from arena.ratings.outcomes import Outcomes
from arena.report.json.bot_report import report_json
from tests.support.filled_league import fill_league
from tests.support.reading import exported_games, opened, published, verified

pytestmark = pytest.mark.xdist_group("recount")

BOTS = ["ada", "bob", "faulty", "wild"]
LEAGUES = {
    "twins": {},
    "mixed": {"partnerships": "mixed"},
    # In two of these matches ada is on both sides, and in two faulty is.
    "teams": {
        "partnerships": "teams",
        "teams": [["ada", "faulty"], ["ada", "bob"], ["faulty", "wild"], ["bob", "bob"]],
    },
    "gauntlet": {"gauntlet": ["faulty", "bob"]},
}


@pytest.fixture(scope="module", params=LEAGUES)
def league(request, tmp_path_factory):
    path = tmp_path_factory.mktemp(request.param)
    fill_league(path, BOTS, 5, {"rules.max_hands": 2, **LEAGUES[request.param]})
    return path


@pytest.fixture(scope="module")
def games(league):
    games = exported_games(league)
    assert any(game["fault"] for game in games)
    return games


@pytest.fixture(scope="module")
def standings(league):
    return published(league)


def sides(game, bot):
    """The bot's side, the other side, and its partnership's number."""
    number = game["players"].index(bot) % 2
    return game["players"][number::2], game["players"][1 - number :: 2], number


def forfeiter(game):
    return game["fault"] and game["players"][game["fault"]["seat"]]


def results(games, bot, opponent=None, partner=None):
    """Each game in the bot's record, with what it scored: 1, ½ or 0."""
    for game in (game for game in games if bot in game["players"]):
        ours, theirs, number = sides(game, bot)
        is_excused = game["fault"] and game["fault"]["seat"] % 2 == number and forfeiter(game) != bot
        if bot in theirs or is_excused:
            continue
        if opponent and (opponent not in theirs or opponent in ours):
            continue
        if not partner or sorted(ours) == sorted([bot, partner]):
            winner = game["winning_partnership"]
            yield game, 0.5 if winner is None else float(winner == number)


def score(found):
    found = list(found)
    points = [each for _, each in found]
    boards, matches = defaultdict(list), defaultdict(Outcomes)
    for game, each in found:
        boards[game["id"].split("-")[0], game["board"]].append(int(2 * each))
    for (match, _), halves in boards.items():
        matches[match].add_board(halves)
    return {
        "games": len(points),
        "wins": points.count(1),
        "draws": points.count(0.5),
        "losses": points.count(0),
        "win_rate": pytest.approx(fmean(points), abs=1e-6),
        "interval": pytest.approx(list(interval(*matches.values())), abs=1e-6),
    }


def part(document, like):
    return {key: document[key] for key in like}


def league_rate(games, bots, **position):
    return pytest.approx(fmean(each for bot in bots for _, each in results(games, bot, **position)), abs=1e-6)


def test_the_standings(games, standings):
    assert (standings["games"], standings["missing_games"], standings["uneven"]) == (len(games), 0, False)
    faults = Counter(map(forfeiter, games))
    for row in standings["standings"]:
        counted = score(results(games, row["bot"])) | {"faults": faults[row["bot"]]}
        assert part(row, counted) == counted


def test_the_ranks(standings):
    rows = [row for row in standings["standings"] if row["name"] not in standings["gauntlet"]]
    merit = "win_rate" if standings["gauntlet"] else "rating"
    assert [row["rank"] for row in rows] == [
        1 + sum(each[merit] > row[merit] for each in rows) for row in rows
    ]
    assert [row["rank"] for row in standings["standings"][len(rows) :]] == [None] * len(standings["gauntlet"])


def test_the_ratings(games, standings):
    """TrueSkill's update for two teams, in which a bot's skill counts once for each seat that it has."""
    model = trueskill.TrueSkill(tau=0, draw_probability=0.01)
    skills = {row["bot"]: (25, (25 / 3) ** 2) for row in standings["standings"]}
    for game in sorted(games, key=lambda game: game["board"]):
        north, east, south, west = players = game["players"]
        seats = 2 if (north, east) == (south, west) else 4
        weights = Counter(players[:seats:2])
        weights.subtract(players[1:seats:2])
        spread = (seats * model.beta**2 + sum(w * w * skills[bot][1] for bot, w in weights.items())) ** 0.5
        sign = -1 if game["winning_partnership"] else 1
        gap = sign * sum(w * skills[bot][0] for bot, w in weights.items()) / spread
        margin = trueskill.calc_draw_margin(0.01, seats, model) / spread
        is_draw = game["winning_partnership"] is None
        v, shrink = (
            f(gap, margin) for f in ((model.v_draw, model.w_draw) if is_draw else (model.v_win, model.w_win))
        )
        innocent = game["fault"] and players[(game["fault"]["seat"] + 2) % 4]
        for bot, w in weights.items():
            if bot != innocent or bot == forfeiter(game):
                mu, variance = skills[bot]
                skills[bot] = (
                    mu + sign * w * variance / spread * v,
                    variance * (1 - w * w * variance / spread**2 * shrink),
                )
    for row in standings["standings"]:
        mu, variance = skills[row["bot"]]
        expected = mu, variance**0.5, mu - 3 * variance**0.5
        assert (row["mu"], row["sigma"], row["rating"]) == pytest.approx(expected, abs=1e-5)


def test_the_crosstable(league, games, standings):
    bots = [row["bot"] for row in standings["standings"]]
    cells = {(cell["bot"], cell["opponent"]): cell for cell in standings["crosstable"]}
    assert list(cells) == [(bot, other) for bot in bots for other in bots if any(results(games, bot, other))]
    for (bot, other), cell in cells.items():
        counted = score(results(games, bot, other))
        assert part(cell, counted) == counted
        assert cell["too_close"] == (cell["interval"][0] <= 0.5 <= cell["interval"][1])

    adds_up = all(cell["wins"] == cells[other, bot]["losses"] for (bot, other), cell in cells.items())
    assert adds_up == (standings["partnerships"] == "twins")
    for page in ("index.html", "crosstable.md"):
        text = (league / "leaderboards/local" / page).read_text(encoding="utf-8")
        assert ("Opposite cells need not add up" in text) != adds_up


def test_each_bots_report(league, games, standings):
    bots = [row["bot"] for row in standings["standings"]]
    sat_in = Counter(bot for game in games for bot in set(game["players"]))
    faults = Counter(filter(None, map(forfeiter, games)))
    for bot in bots:
        with opened(league) as each:
            report = report_json(*read_report(each, bot)).json_fields()
        assert report["figures"]["fault_rate"] == {
            "value": pytest.approx(faults[bot] / sat_in[bot], abs=1e-6),
            "league_average": pytest.approx(faults.total() / sat_in.total(), abs=1e-6),
            "out_of": sat_in[bot],
        }
        for position in ("opponent", "partner"):
            assert report[f"by_{position}"] == [
                {
                    position: other,
                    **score(found),
                    "league_average": league_rate(games, bots, **{position: other}),
                }
                for other in bots
                if (found := list(results(games, bot, **{position: other})))
            ]
        own, everyones = play_figures(games, [bot]), play_figures(games, bots)
        for key, (count, out_of) in own.items():
            assert report["figures"][key] == {
                "value": ratio(count, out_of),
                "league_average": ratio(*everyones[key]),
                "out_of": out_of,
            }, key
        assert report["figures"].keys() - own.keys() == {"fault_rate", "seconds_a_move", "slowest_seconds"}
        bids, all_bids = bids_made(games, [bot]), bids_made(games, bots)
        assert [
            (
                row["bid"],
                *(
                    row[key][whose]
                    for whose in ("value", "league_average")
                    for key in ("share", "mean_tricks")
                ),
            )
            for row in report["by_bid"]
        ] == [(bid, *of_bid(bids, bid), *of_bid(all_bids, bid)) for bid in sorted(dict(bids))]


def ratio(count, out_of):
    return pytest.approx(count / out_of, abs=1e-6) if out_of else None


def whole_hands(game):
    return [hand for hand in game["hands"] if len(hand["plays"]) == 52]


def bids_made(games, bots):
    """Each bid of these bots, with the tricks that the bidder took."""
    return [
        (hand["bids"][seat], hand["tricks_won"][seat])
        for game in games
        for hand in whole_hands(game)
        for seat in range(4)
        if game["players"][seat] in bots
    ]


def of_bid(bids, wanted):
    taken = [tricks for bid, tricks in bids if bid == wanted]
    return ratio(len(taken), len(bids)), ratio(sum(taken), len(taken))


def play_figures(games, bots):
    """Each figure of play under the classic rules, as a count and what it is out of."""
    seen = defaultdict(list)
    for game in games:
        before = [0, 0]
        for hand in whole_hands(game):
            pairs = [
                list(zip(hand["bids"][side::2], hand["tricks_won"][side::2], strict=True)) for side in (0, 1)
            ]
            for side in (0, 1):
                for _ in set(game["players"][side::2]).intersection(bots):
                    points = hand["scores"][side] - before[side]
                    for key, value in partnership_figures(pairs[side], pairs[1 - side], points):
                        seen[key].append(value)
                for bot, own, partners in zip(
                    game["players"][side::2], pairs[side], pairs[side][::-1], strict=True
                ):
                    for key, value in seat_figures(own, partners) if bot in bots else ():
                        seen[key].append(value)
            before = hand["scores"]
    keys = {*seen, "nils_made", "nils_covered", "nils_broken"}
    return {key: (sum(seen[key]), len(seen[key])) for key in keys}


def contract(pair):
    """The contract, and the tricks that count towards it."""
    return sum(bid for bid, _ in pair), sum(tricks for bid, tricks in pair if bid)


def partnership_figures(ours, theirs, points):
    (bid, tricks), (their_bid, their_tricks) = contract(ours), contract(theirs)
    bags = max(0, tricks - bid) + sum(taken for each, taken in ours if not each)
    made, failed = (10 * bid + tricks - bid, 0) if tricks >= bid else (0, -10 * bid)
    nils = sum(-100 if taken else 100 for each, taken in ours if not each)
    if bid:
        yield "contracts_made", tricks >= bid
    if their_bid:
        yield "contracts_set", their_tricks < their_bid
    yield from (("nils_broken", taken > 0) for each, taken in theirs if not each)
    yield "bags_a_hand", bags
    yield "made_points_a_hand", made
    yield "failed_points_a_hand", failed
    yield "nil_points_a_hand", nils
    yield "bag_penalty_points_a_hand", points - made - failed - nils
    yield "points_a_hand", points


def seat_figures(own, partners):
    bid, tricks = own
    yield "nils_tried", not bid
    yield from [("mean_bid", bid), ("mean_tricks", tricks)] if bid else [("nils_made", not tricks)]
    if not partners[0]:
        yield "nils_covered", not partners[1]


def test_the_other_files_give_the_same_figures(league, games, standings):
    site = league / "leaderboards/local"
    as_csv = csv.DictReader((site / "leaderboard.csv").read_text().splitlines())
    markdown = [line for line in (site / "leaderboard.md").read_text().splitlines() if "@" in line]
    front = re.findall(r'<tr><td class="rank">.*?</tr>', (site / "index.html").read_text("utf-8"), re.DOTALL)
    for row, in_csv, in_markdown, on_page in zip(
        standings["standings"], as_csv, markdown, front, strict=True
    ):
        keys = "bot", "games", "wins", "draws", "losses", "win_rate", "faults"
        assert part(in_csv, keys) == {key: str(row[key]) for key in keys}
        won = f"{100 * row['wins'] / row['games'] + 50 * row['draws'] / row['games']:.1f}%"
        assert f"| {row['games']} | {won} |" in in_markdown
        assert f"{row['wins']}–{row['draws']}–{row['losses']} {won}" in words(on_page)

        sat_in = sum(row["bot"] in game["players"] for game in games)
        page = words((site / f"bots/{row['name']}.html").read_text("utf-8"))
        assert f"Won, of {row['games']} games {won}" in page
        assert f"Faults {row['faults']} {row['faults'] / sat_in:.1%} of games" in page


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_it_verifies(league):
    verdict = verified(league)
    assert (verdict.problems, verdict.caveats) == ([], [])
