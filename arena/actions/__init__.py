"""What an organiser does to a league. The command line and the server call the same function for each."""
