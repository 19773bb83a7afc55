"""The result of `tune`."""

from arena.matches.estimates import as_win_rate
from arena.matches.tuning.saved import PLOT
from arena.matches.tuning.tuning import Tuning
from arena.rules.ruleset import stated_rules


def tuning_json(tuning: Tuning) -> dict[str, object]:
    spsa, match, saved = tuning.spsa, tuning.match, tuning.saved
    assert saved.confirmation
    return {
        "bot": match.bots[0],
        "partner": match.partner,
        "against": match.against,
        "seed": saved.seed,
        "rules": stated_rules(match.terms.rules),
        "options": spsa.best(),
        "start": tuning.start,
        "ranges": {each.name: [each.low, each.high] for each in spsa.ranges},
        "paths": {
            each.name: [each.value(places[column]) for places in spsa.path]
            for column, each in enumerate(spsa.ranges)
        },
        "steps": spsa.steps,
        "hands_played": tuning.hands_played,
        "forfeits": sum(each.forfeits for each in (*saved.steps, saved.confirmation)),
        "confirmation": {
            "win_rate": round(as_win_rate(saved.confirmation.gain), 6),
            "interval": [round(as_win_rate(bound), 6) for bound in saved.confirmation.interval],
            "hands_played": saved.confirmation.hands,
            "is_better": saved.confirmation.interval[0] > 0,
        },
        "plot": str(tuning.folder / PLOT),
    }
