# Runs a bot's build, which is given as the arguments. Go must be able to write to its cache.
cp -r /opt/spades-arena/cache "$GOCACHE" && "$@"
