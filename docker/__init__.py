"""The Dockerfiles that the arena builds from, installed as `arena.docker`."""
