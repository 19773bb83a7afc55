"""The commands of the organiser of a league."""
