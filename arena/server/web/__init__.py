"""The web service: its pages, its API, and the guards in front of them."""
