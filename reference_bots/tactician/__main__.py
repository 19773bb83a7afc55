from arena.sdk import run

from . import Tactician

if __name__ == "__main__":
    run(Tactician)
