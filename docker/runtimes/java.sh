# Runs a bot's build, which is given as the arguments, with Maven offline.
set -e
mkdir /tmp/.m2
cp -r /opt/spades-arena/repository /tmp/.m2/
echo '<settings><offline>true</offline></settings>' >/tmp/.m2/settings.xml
export MAVEN_OPTS="$MAVEN_OPTS -Duser.home=/tmp"
"$@"

# What the image has already is not kept again with each version.
rm -rf target/protoc-plugins target/protoc-dependencies
for jar in /opt/spades-arena/lib/*.jar; do
    if cmp -s "$jar" "target/lib/${jar##*/}"; then ln -sf "$jar" target/lib/; fi
done
