"""`arena serve`: a league that takes uploads, plays them and shows the results by itself."""
