"""What was sent to the league, and what came of it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from sqlmodel import col, select

from arena.bots.entry import Entry
from arena.records.label import Label
from arena.store.database import Reading, Writing
from arena.store.entrants import ensure_entrant
from arena.store.tables import BotNameRow, SubmissionRow


@dataclass(frozen=True, slots=True)
class PassedCheck:
    """The figures of a check that a submission passed."""

    turns: int
    start_seconds: float
    move_seconds: float
    """The mean time of a move, over the turns that it was asked one at a time."""
    slowest_seconds: float
    repeatable: bool


@dataclass(frozen=True, slots=True)
class Receipt:
    """One submission that was entered or refused. It is private."""

    name: str
    """The name that its bot had then. It is empty if nobody knows whose it was."""
    source: str
    """Where it came from: a whole path, a URL or an image's name."""
    at: str
    """When it was handed in, in ISO 8601. It is empty if that is not known."""
    version: int | None
    """The version that it was entered as, or `None` if it was refused."""
    reason: str | None = None
    """Why it was refused, in one line."""
    details: str = ""
    """The end of what its build or its bot printed, if it was refused."""
    commit: str | None = None
    fingerprint: str | None = None
    """Equal for two submissions that differ in nothing but their names."""
    late: bool = False
    late_entry: Entry | None = None
    """The entry that it would be, if it passed its check and was kept out of play for being late."""
    check: PassedCheck | None = None
    entrant: int | None = None
    """The key of the entrant that `name` belongs to. It is filled in when the receipt is read."""

    @property
    def time(self) -> datetime:
        """When it was handed in. A time that is not known comes before every other."""
        return datetime.fromisoformat(self.at) if self.at else datetime.min.replace(tzinfo=UTC)


def add_receipt(session: Writing, receipt: Receipt) -> None:
    if receipt.name:
        ensure_entrant(session, receipt.name)
    fields = asdict(receipt)
    session.add(SubmissionRow(held=fields.pop("late_entry"), **fields))


def all_receipts(session: Reading, entrant: int | None = None) -> list[Receipt]:
    """Every receipt, or those of one entrant's key, in the order in which they were stored."""
    is_its_name = col(BotNameRow.name) == SubmissionRow.name
    query = select(SubmissionRow, BotNameRow.entrant).outerjoin(BotNameRow, is_its_name)
    if entrant is not None:
        query = query.where(BotNameRow.entrant == entrant)
    return [
        Receipt(
            **row.model_dump(exclude={"id", "held", "check"}),
            late_entry=Entry(**row.held) if row.held else None,
            check=PassedCheck(**row.check) if row.check else None,
            entrant=key,
        )
        for row, key in session.exec(query.order_by(col(SubmissionRow.id)))
    ]


def amend_receipts(session: Writing, entrant: int, receipts: Sequence[Receipt]) -> None:
    """Store changes to what `all_receipts` gave for this entrant's key. Each receipt keeps its place."""
    names = select(BotNameRow.name).where(BotNameRow.entrant == entrant)
    query = select(SubmissionRow).where(col(SubmissionRow.name).in_(names)).order_by(col(SubmissionRow.id))
    for row, receipt in zip(session.exec(query).all(), receipts, strict=True):
        fields = asdict(receipt)
        row.sqlmodel_update(fields, update={"held": fields["late_entry"]})


def late_entries(session: Reading) -> list[Entry]:
    """The bots of late submissions. They are not entries, but their files are kept like an entry's."""
    return [each.late_entry for each in all_receipts(session) if each.late_entry]


def receipts_by_label(session: Reading) -> dict[str, Receipt]:
    """The latest submission of each entry. An entry that release 0.1.0 stored has none."""
    return {str(Label(each.name, each.version)): each for each in all_receipts(session) if each.version}
