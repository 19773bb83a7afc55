"""Tables, clocks and faults, against any `Player`."""
