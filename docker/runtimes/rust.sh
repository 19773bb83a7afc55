# Runs a bot's build, which is given as the arguments.
# The bot's own lock file may name newer crates than this image has. Cargo compares times, so they are kept.
cp /opt/spades-arena/Cargo.lock . && cp -rp /opt/spades-arena/compiled "$CARGO_BUILD_BUILD_DIR" && "$@"
