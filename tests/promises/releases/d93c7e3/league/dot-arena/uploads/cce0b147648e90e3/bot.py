from arena.sdk import BatchBot, Question, run


class Dice(BatchBot):
    def decide(self, views):
        return [self.move(view) for view in views]

    def move(self, view):
        match view.question:
            case Question.PLAY:
                return view.rng.choice(view.legal)
            case Question.BID:
                return view.rng.randint(0, 7)
            case Question.BLIND_NIL:
                return True
            case Question.PASS_CARDS | Question.RETURN_CARDS:
                return view.rng.sample(view.hand, 2)


if __name__ == "__main__":
    run(Dice, max_tables=8)
