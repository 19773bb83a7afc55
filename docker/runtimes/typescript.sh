# Runs a bot's build, which is given as the arguments.
set -e
# A bot that brings its own packages keeps them.
if [ -e node_modules ]; then exec "$@"; fi
cp -r /opt/spades-arena/node_modules .
"$@"
# When the bot plays, Node.js looks in the folder above it, and finds the image's.
rm -rf node_modules
