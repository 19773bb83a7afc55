"""Running a class: the roster, lateness, retiring and disqualifying, and grades."""
