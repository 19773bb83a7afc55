"""Teams on a roster: one bot and one mark, an account for each member, and what follows whom."""

from dataclasses import replace

import pytest

from arena.league.course.entrant_states import account_state
from arena.league.course.file_names import Senders
from arena.league.course.grades import current_grades
from arena.league.course.roster import known_roster, replace_roster
from arena.league.course.senders import by_sender
from arena.league.entries.submission import Submission
from arena.server import accounts
from arena.store.roster import Person
from arena.store.server.accounts import account_to_sign_in
from arena.user_messages.errors import InputError
from tests.support.filled_league import fill_league
from tests.support.reading import opened

ADA, BOB = Person("1", "Ada Lovelace", "", "red", team="Reds"), Person("2", "Bob Smith", team="reds")
CY, DEE = Person("3", "Cy Young", "", "wild"), Person("dee@example.edu", "Dee Dee", "dee@example.edu")


@pytest.fixture
def league(tmp_path):
    """Ada and Bob's bot has played round `one` against Cy's. Dee has none. All four are invited."""
    fill_league(tmp_path, ["red", "wild"], 1, {"rules.max_hands": 1}, published=False, round_name="one")
    with opened(tmp_path) as league:
        replace_roster(league, [ADA, BOB, CY, DEE])
        accounts.invite_roster(league)
        yield league


def bots(league):
    """By id, the bot that is theirs now and the one that played the round for them."""
    return {
        each.person.id: (each.entry and each.entry.name, each.rounds["one"] and each.rounds["one"].bot)
        for each in current_grades(league).rows
    }


def account(league, id_):
    """The name of this id's account, the bot that it may upload, and its state."""
    with league.database.reading() as session:
        found = account_to_sign_in(session, id_)
        return found.name, found.entrant.bot, account_state(session, found)


def test_a_team_shares_a_bot_and_its_marks_and_each_member_has_an_account(league):
    assert bots(league)["1"] == bots(league)["2"] == ("red", "red@1")
    assert [account(league, id_) for id_ in "12"] == [
        ("red-1", "red", "playing"),
        ("red-2", "red", "playing"),
    ]
    assert accounts.invite(league, "2").account.name == "red-2"
    with pytest.raises(InputError, match="invite each of its members by id"):
        accounts.invite(league, "red")


def test_someone_who_changes_team_takes_their_account_and_keeps_their_earlier_mark(league):
    replace_roster(league, [ADA, *(replace(each, team="Wilds") for each in (BOB, CY, DEE))])
    now = {"1": ("red", "red@1"), "2": ("wild", "red@1"), "3": ("wild", "wild@1"), DEE.id: ("wild", None)}
    assert bots(league) == now
    assert account(league, "2") == ("red-2", "wild", "playing")

    replace_roster(league, known_roster(league.folder), owners=[("wild", DEE.id)])
    assert bots(league) == now | {DEE.id: ("wild", "wild@1")}


def test_a_member_who_drops_out_leaves_the_teams_bot_behind_until_they_come_back(league):
    assert replace_roster(league, [BOB, CY, DEE]).ownerless == []
    name, bot, state = account(league, "1")
    assert (name, bot != "red", state, "1" in bots(league)) == ("red-1", True, "dropped", False)
    assert bots(league)["2"] == ("red", "red@1")

    replace_roster(league, [ADA, BOB, CY, DEE])
    assert (account(league, "1"), bots(league)["1"]) == (("red-1", "red", "playing"), ("red", "red@1"))


def test_a_team_that_splits_up_must_say_who_keeps_its_bot(league):
    alone = [Person("1", ADA.name), Person("2", BOB.name), CY, DEE]
    with pytest.raises(InputError, match=r"has split up.*--owner red=1"):
        replace_roster(league, alone)
    replace_roster(league, alone, owners=[("red", "2")])
    assert [bots(league)[id_] for id_ in "12"] == [(None, "red@1"), ("red", "red@1")]
    assert account(league, "1")[::2] == ("red-1", "invited")


def test_someone_stays_the_same_entrant_whether_their_id_is_their_number_or_their_address(league):
    before = account(league, DEE.id)
    assert not replace_roster(league, [ADA, BOB, CY, replace(DEE, id="4")]).removed
    assert account(league, "4") == before
    assert not replace_roster(league, [ADA, BOB, CY, DEE]).removed
    assert account(league, DEE.id) == before


@pytest.mark.parametrize(
    "file_name",
    [
        "red.zip",
        "Reds.zip",
        "reds_2_880_bot.zip",
        "Reds_71_assignsubmission_file",
        "Reds-Bob Smith_71_assignsubmission_file_",
    ],
)
def test_a_file_with_a_teams_name_is_that_teams(file_name):
    assert Senders([ADA, replace(BOB, bot="red"), CY]).of(file_name).bot == "red"


def test_the_same_work_from_two_members_is_one_submission_and_different_work_is_refused(league, tmp_path):
    files = [
        tmp_path / f"{name}_7{at}_assignsubmission_file" / "bot.py"
        for at, name in enumerate(["Ada Lovelace", "Bob Smith"])
    ]
    for file in files:
        file.parent.mkdir()
        file.write_text("bid = 3")
    sent = [Submission(str(file.parent), route="bulk") for file in files]
    assert [(each.name, each.refusal) for each in by_sender(league.folder, sent)] == [("red", None)]
    files[1].write_text("bid = 4")
    assert [bool(each.refusal) for each in by_sender(league.folder, sent)] == [True, True]
