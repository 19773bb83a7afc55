"""The viewer with reviewed games in it, as files that need no league."""

from arena.documents.review import GameReviewDocument
from arena.report.site.boards import reviews_script
from arena.report.site.pages import site_templates, static_files, versioned

PAGE, SCRIPT = "index.html", "reviewed-games.js"


def review_files(*reviews: GameReviewDocument) -> dict[str, str]:
    """The text of each file, by its path from the page."""
    script, template = reviews_script(reviews), site_templates().get_template("review.html")
    page = template.render(root="", boards_script=versioned(SCRIPT, script))
    return {SCRIPT: script, **static_files(), PAGE: page}
