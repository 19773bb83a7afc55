"""Writing a review as a folder that a browser opens."""

from collections.abc import Sequence
from pathlib import Path

from arena.documents.review import GameReviewDocument
from arena.files.writing import write_whole
from arena.report.site.review_page import PAGE, SCRIPT, review_files
from arena.user_messages.errors import InputError


def require_review_folder(folder: Path) -> None:
    """Refuse a folder that holds anything but an earlier review."""
    if folder.exists() and any(folder.iterdir()) and not (folder / SCRIPT).exists():
        raise InputError(
            f"{folder} holds other files; give --page a new folder, or that of an earlier review"
        )


def write_review_folder(folder: Path, reviews: Sequence[GameReviewDocument]) -> Path:
    """Write the viewer with these games, and return the page to open."""
    for path, text in review_files(*reviews).items():
        write_whole(folder / path, text)
    return folder / PAGE
