"""The result of `tune`."""

from arena.documents.matches import TuneConfirmation, TuneDocument
from arena.matches.estimates import as_win_rate
from arena.matches.tuning.saved import PLOT
from arena.matches.tuning.tuning import Tuning


def tuning_json(tuning: Tuning) -> TuneDocument:
    spsa, match, saved, confirmation = tuning.spsa, tuning.match, tuning.saved, tuning.confirmation
    assert confirmation
    return TuneDocument.of(
        tuning,
        match,
        bot=match.bots[0],
        seed=saved.seed,
        rules=match.terms.rules,
        options=spsa.best(),
        ranges={each.name: [each.low, each.high] for each in spsa.ranges},
        paths={
            each.name: [each.value(places[column]) for places in spsa.path]
            for column, each in enumerate(spsa.ranges)
        },
        steps=spsa.steps,
        forfeits=sum(each.forfeits for each in (*saved.steps, confirmation)),
        confirmation=TuneConfirmation.of(
            win_rate=as_win_rate(confirmation.gain),
            interval=list(map(as_win_rate, confirmation.interval)),
            hands_played=confirmation.hands,
            is_better=confirmation.interval[0] > 0,
        ),
        plot=str(tuning.folder / PLOT),
    )
