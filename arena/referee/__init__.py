"""Playing games with any `Player`: asking for moves, keeping the clock, and deciding faults."""
