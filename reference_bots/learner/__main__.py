from arena.sdk import run

from . import Learner

if __name__ == "__main__":
    run(Learner)
