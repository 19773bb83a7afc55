"""Running a stranger's bot in a container, under Docker or Podman."""
