"""Known rankings, written in every layout with other titles, stray columns and shuffled columns."""

import csv
import random
from collections import Counter
from fractions import Fraction

import pytest

from bordatheory import InputError, read_rankings
from bordatheory.reading.drafts import DraftError

POOLS = (
    ["Tea", "Milk", "Juice", "Cola", "Water"],
    ["A", "B", "C", "D", "E"],
    ["item 1", "item 2", "item 3", "item 4", "item 5"],
    ["317", "542", "86", "904", "211"],
    ["Price", "Time", "Place", "Winner", "Size"],
)
# The later ones write rare tables, in which a stray column passes for a part of the ranking.
SEEDS = (*range(100), 2053, 3174, 10125, 10183, 11146, 20255, 21841)
COUNT_TITLES = ("count", "votes", "Frequency", "n", "Anzahl", "people", "weight", "total")


def wide(rng, study):
    m = len(study[0])
    ordinals = ["1st", "2nd", "3rd", "4th"]
    titles = rng.choice(
        [
            [f"rank{i + 1}" for i in range(m)],
            [f"{o} choice" for o in ordinals],
            [f"Mayor [{o}]" for o in ordinals],
            ["First", "Second", "Third", "Fourth"],
            ["eins", "zwei", "drei", "vier"],
            [f"V{i}" for i in range(m, 0, -1)],
            [f"{o} worst" for o in ordinals[:m][::-1]],
        ]
    )
    return [[dict(zip(titles, order, strict=False))] for order in study]


def numbering(rng, m):
    """A title for the numbers, and the number of each place. Points always say that they are points."""
    return rng.choice(
        [
            *[(title, list(range(1, m + 1))) for title in ("rank", "Position", "Platz")],
            ("rank", list(range(m))),
            ("score", list(range(m, 0, -1))),
            ("points", [25, 18, 15, 12]),
            ("rank", ["1st choice", "2nd choice", "3rd choice", "4th choice"]),
            ("Note", [9.5, 7.1, 4.2, 0.3]),
        ]
    )


def matrix(rng, study):
    items = sorted({name for order in study for name in order})
    title, numbers = numbering(rng, len(study[0]))
    form = rng.choice([f"{title} [{{}}]", f"Your {title}? - {{}}", *["{}"] * (title != "score")])
    blank = rng.choice(["", "NA", "-", "undervote"])
    return [
        [{form.format(i): numbers[order.index(i)] if i in order else blank for i in items}] for order in study
    ]


def long(rng, study):
    title, numbers = numbering(rng, len(study[0]))
    key, item = (
        rng.choice(["ballot", "race", "ranking_id", "Runde"]),
        rng.choice(["item", "Candidate", "Sorte"]),
    )
    serving = rng.choice([None, None, "order", "place", "display position"])
    return [
        [
            {key: f"r{index}", item: name, title: numbers[order.index(name)]}
            | ({serving: served} if serving else {})
            for served, name in enumerate(rng.sample(order, len(order)), 1)
        ]
        for index, order in enumerate(study)
    ]


def cell(rng, study):
    title, mark = rng.choice(["ranking", "Rank these", "Antwort"]), rng.choice([";", " > ", ", ", "|"])
    if rng.random() < 0.3:
        return [[{"Rank from worst to best": ";".join(order[::-1])}] for order in study]
    return [[{title: mark.join(order)}] for order in study]


def shown(rng, study):
    return [(order, rng.sample(order, len(order))) for order in study]


def pairs(rng, study):
    if rng.random() < 0.4:
        titles = rng.choice(
            [("winner", "loser"), ("won", "lost"), ("chosen", "rejected"), ("Sieger", "Verlierer")]
        )
        return [[dict(zip(titles, order, strict=True))] for order in study]
    sides = rng.choice([("left", "right"), ("model_a", "model_b"), ("player1", "player2"), ("home", "away")])
    title, end = rng.choice([("winner", 0), ("preferred", 0), ("loser", 1), ("Sieger", 0), ("Verlierer", 1)])
    codes = rng.choice([None, sides, (0, 1), (1, 0)])
    return [
        [
            dict(zip(sides, offer, strict=True))
            | {title: codes[offer.index(order[end])] if codes else order[end]}
        ]
        for order, offer in shown(rng, study)
    ]


def wins(rng, study):
    form, flags = (
        rng.choice(["winner_model_{}", "{}_wins", "losses_{}", "punkte_{}"]),
        rng.choice([(0, 1), (False, True)]),
    )
    return [
        [
            {f"model_{side}": name for side, name in zip("ab", offer, strict=True)}
            | {
                form.format(side): flags[name == order["loss" in form]]
                for side, name in zip("ab", offer, strict=True)
            }
        ]
        for order, offer in shown(rng, study)
    ]


def item_rank(rng, study):
    title, numbers = numbering(rng, len(study[0]))
    form = rng.choice(["item{}", "system{}Id", "Probe {}"])
    return [
        [
            {form.format(slot): name for slot, name in enumerate(offer, 1)}
            | {f"{title}{slot}": numbers[order.index(name)] for slot, name in enumerate(offer, 1)}
        ]
        for order, offer in shown(rng, study)
    ]


def best_worst(rng, study):
    titles = rng.choice(
        [("best", "worst"), ("most", "least"), ("yield_pos", "yield_neg"), ("gut", "schlecht")]
    )
    codes = rng.choice([None, "123", *["ABC"] * (study[0][0] not in POOLS[1])])
    return [
        [
            {f"variety_{side}": name for side, name in zip("abc", offer, strict=True)}
            | {
                title: codes[offer.index(name)] if codes else name
                for title, name in zip(titles, order[::2], strict=True)
            }
        ]
        for order, offer in shown(rng, study)
    ]


def maxdiff(rng, study):
    marks = rng.choice(
        [
            [{"value": 1}, {"value": 0}, {"value": -1}],
            [{"choice": "best"}, {"choice": ""}, {"choice": "worst"}],
            [{"best": 1, "worst": 0}, {"best": 0, "worst": 0}, {"best": 0, "worst": 1}],
        ]
    )
    return [
        [{"id": index // 3, "block": index % 3, "item": name} | marks[order.index(name)] for name in offer]
        for index, (order, offer) in enumerate(shown(rng, study))
    ]


LENGTHS = {
    **dict.fromkeys((wide, matrix, long, cell, item_rank), (2, 3, 4)),
    **dict.fromkeys((pairs, wins), (2,)),
    **dict.fromkeys((best_worst, maxdiff), (3,)),
}


# The shares that must be read with no option, and be right at once or by the draft. Some tables cannot be: their
# titles are in German and their columns shuffled, or a winner is coded as 0 or 1 at random.
LEAST = {
    wide: (0.25, 0.7),
    matrix: (0.15, 0.85),
    long: (0.1, 0.8),
    cell: (0.25, 0.9),
    item_rank: (0.2, 0.9),
    pairs: (0.2, 0.65),
    wins: (0.15, 0.85),
    best_worst: (0.25, 0.75),
    maxdiff: (0.45, 0.95),
}


def written(layout, seed, path):
    """Writes a table, and gives its true totals."""
    rng = random.Random(seed)
    m = rng.choice(LENGTHS[layout])
    items = rng.choice(POOLS)[: rng.choice([m, 5])]
    study = [
        sorted(rng.sample(items, m), key=lambda i: items.index(i) + rng.gauss(0, 2))
        for _ in range(rng.randint(12, 40))
    ]
    strays = rng.sample(
        [
            ("Timestamp", lambda i: f"2026-01-05 10:{i:02}"),
            ("comment", lambda _: rng.choice(["", "fine, thanks"])),
            ("age", lambda _: rng.randint(18, 80)),
            ("region", lambda _: rng.choice(["North", "South"])),
            ("wave", lambda _: rng.randint(1, 2)),
            ("judge", lambda i: f"J{i // 6}"),
            ("source", lambda _: "web"),
        ],
        rng.randint(0, 3),
    )
    count_title = rng.choice(COUNT_TITLES) if rng.random() < 0.3 else None
    totals, table = Counter(), []
    for index, (order, rows) in enumerate(zip(study, layout(rng, study), strict=True)):
        count = rng.randint(1, 50) if count_title else 1
        # A survey weight is no count.
        times = 1 if count_title == "weight" else count
        totals.update({name: times * Fraction(m - 1 - place, m - 1) for place, name in enumerate(order)})
        about = {title: value(index) for title, value in strays} | (
            {count_title: count} if count_title else {}
        )
        table += [row | about for row in rows]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rng.sample(list(table[0]), len(table[0])))
        writer.writeheader()
        writer.writerows(table)
    return +totals


def totals_of(rankings):
    """By the linear rule, for rankings without ties."""
    totals = Counter()
    for start, length, count in zip(rankings.starts, rankings.lengths, rankings.counts, strict=False):
        for place, item in enumerate(rankings.items[start : start + length]):
            totals[rankings.names[item]] += int(count) * Fraction(
                int(length) - 1 - place, max(1, int(length) - 1)
            )
    return None if rankings.tied.any() else +totals


def outcome(layout, seed, path):
    right = written(layout, seed, path)
    try:
        return "read" if totals_of(read_rankings(path, unranked="unseen")) == right else "misread"
    except DraftError as error:
        drafted = read_rankings(path, unranked="unseen", **error.options)
        return "right draft" if totals_of(drafted) == right else "wrong draft"
    except InputError:
        return "no draft"


@pytest.mark.slow
@pytest.mark.parametrize("layout", LENGTHS)
def test_never_other_totals_and_mostly_the_right_ones_at_once_or_by_the_draft(layout, tmp_path):
    outcomes = {seed: outcome(layout, seed, tmp_path / "table.csv") for seed in SEEDS}
    assert [seed for seed in SEEDS if outcomes[seed] == "misread"] == []
    found = Counter(outcomes.values())
    least_read, least_right = LEAST[layout]
    assert found["read"] >= least_read * len(SEEDS), found
    assert found["read"] + found["right draft"] >= least_right * len(SEEDS), found
