"""The two ways to talk to a bot: gRPC, and lines of JSON on standard input and output."""
