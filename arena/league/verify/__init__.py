"""What a league publishes as proof, and the checks that anyone can make against it."""
