"""Proposes layouts in which a row lists the items that were shown, and then says how they fared."""

from collections.abc import Iterator
from itertools import permutations

from bordatheory.reading.guessing import picks, titles, words
from bordatheory.reading.guessing.columns import MOST, Column, Columns, SourceTable, quoted, sharing_values
from bordatheory.reading.guessing.families import as_family, families, opposites, outside_grids, side_by_side
from bordatheory.reading.guessing.layouts import Proposal, flags_draws, is_verdict
from bordatheory.reading.guessing.titles import Kind

_MOST_UNTITLED = 12
_ABOUT_A_VERDICT = (
    rf"{titles.VERDICTS}|{titles.ITEMS}|{titles.JUDGES}|\w|\d+|name|human|gpt|overall|final|majority|side|response|"
    "answer|label|id|no|which|is|was|the|one|game|match"
)


def _item_sets(table: SourceTable, outcomes: Columns) -> list[list[Column]]:
    """The columns that are likeliest to hold a row's items, given those that say how they fared."""
    free = [column for column in table.filled if column not in outcomes]
    sided = side_by_side(free)
    named = [
        items
        for items in sided
        if not outcomes[0].is_numeric and picks.share_named(items, outcomes[0]) > MOST
    ]
    sided = [
        items for items in sided if items[0].kind is not Kind.REMARK and not any(c.polarity for c in items)
    ]
    names = [column for column in table.names if column in free]
    shared = sharing_values(names)

    def merit(items: Columns) -> tuple[bool, ...]:
        """Names come before numbers, and columns that share their values before texts such as `answer_a`."""
        is_shared, sample = bool(sharing_values(items)), table.grid.sample().codes
        differ = (sample[:, items[0].index] != sample[:, items[1].index]).mean() > 0.5
        is_titled = titles.has(items[0].title, f"{titles.ITEMS}|name")
        return differ, is_shared and not items[0].is_numeric, is_titled, is_shared

    if named or not sided:
        found = shared or (names if names[1:] else [column for column in free if not column.is_about_the_row])
        return named or ([found] if found[1:] else [])
    top = max(map(merit, sided))
    if len(shared) == 2 and not top[1] and merit(shared) > top:
        return [shared]
    return [items for items in sided if merit(items) == top]


def _doubt_of_pick(table: SourceTable, items: Columns, picker: Column) -> str:
    """A side such as `A` fits any columns, so their titles or their cells must show that they hold items."""
    unknown = [
        w for w in titles.without_polarity(picker.title).split() if not titles.has(w, _ABOUT_A_VERDICT)
    ]
    if unknown and not any(picker in pair for pair in opposites(table.free)):
        return f"in {quoted(picker)}, {' '.join(unknown)[:60]!r} could mean that the worse item is picked"
    are_alike = sharing_values(items) == list(items)
    is_named = picks.share_named(items, picker) > 0.5 and (are_alike or not picker.is_numeric)
    is_evident = is_named or (are_alike and not items[0].is_numeric) or as_family(items)
    return "" if is_evident else f"{quoted(*items)} may not name the items"


def _winners_and_losers(table: SourceTable) -> list[Proposal]:
    def doubt(winner: Column, loser: Column) -> str:
        both, stem = quoted(winner, loser), titles.without_polarity(winner.title)
        if winner.is_numeric and "winner" not in winner.words:
            return f"the numbers under {both} may be no items"
        if titles.has(winner.title, "best|most|pos"):
            return f"{both} may have been picked from more items than these two"
        is_text = stem in ("text", "tie") and sharing_values([winner, loser])
        is_known = stem in ("", "id", "name") or titles.kind(stem) is Kind.ITEM or is_text
        return "" if is_known else f"{both} may not name the items"

    draws = list(filter(flags_draws, table.filled))[:1]
    found = [Proposal("pairs", [*pair, *draws], doubt(*pair)) for pair in opposites(table.free)]
    sure = [proposal for proposal in found if not proposal.doubt]
    names = [proposal for proposal in sure if not proposal.columns[0].is_numeric]
    return [proposal for proposal in names if sharing_values(proposal.columns[:2])] or names or sure or found


def _with_one_pick(table: SourceTable) -> Iterator[Proposal]:
    """Items beside a cell that picks one of them, or that says how the first fared."""
    known = [column for column in outside_grids(table.free) if is_verdict(column)]
    # Beside `loser_rank`, `winner_rank` is about the winner, and picks none.
    paired = {c for pair in opposites(table.free) for c in pair if titles.without_polarity(c.title)}
    others = [column for column in table.filled if column not in known and not column.is_about_the_row]
    others = [column for column in others if column.values > 1 or len(table.grid) < _MOST_UNTITLED]
    others = sorted(others, key=lambda column: column.is_numeric)[:_MOST_UNTITLED]
    for picker in [column for column in known if column not in paired] if known else others:
        for items in _item_sets(table, [picker]):
            is_pair = len(items) == 2
            share = (
                1 if is_pair and picks.are_results(items, picker) else picks.share_understood(items, picker)
            )
            if picker not in known:
                if is_pair and share >= MOST and (as_family(items) or not items[0].is_numeric):
                    yield Proposal(
                        "pairs",
                        [*items, picker],
                        f"the title {quoted(picker)} does not say that it is the winner's",
                    )
            elif is_pair and (share > 0.5 or (known == [picker] and not picker.is_numeric)):
                yield Proposal("pairs", [*items, picker], _doubt_of_pick(table, items, picker))
            elif share > 0.5 and picker.polarity >= 0 and not opposites(table.free):
                yield Proposal("best-worst", [*items, picker], _doubt_of_pick(table, items, picker))


def _with_best_and_worst(table: SourceTable) -> Iterator[Proposal]:
    for pickers in opposites(table.free):
        for items in _item_sets(table, pickers):
            if items[2:] and all(picks.share_understood(items, picker) > 0.5 for picker in pickers):
                yield Proposal("best-worst", [*items, *pickers], _doubt_of_pick(table, items, pickers[0]))
    if opposites(table.free) or any(map(is_verdict, outside_grids(table.free))):
        return
    for items in (items for items in side_by_side(table.names) if items[2:]):
        others = [column for column in table.filled if column not in items and not column.is_about_the_row]
        for pair in permutations([c for c in others if picks.share_understood(items, c) >= MOST][:3], 2):
            yield Proposal(
                "best-worst", [*items, *pair], f"the titles {quoted(*pair)} do not say which picks the best"
            )


def _with_two_verdicts(table: SourceTable) -> Iterator[Proposal]:
    """Each pair judged twice, perhaps with its sides swapped the second time."""
    sample = table.grid.sample()
    columns = [c for c in table.filled if is_verdict(c) or all(set(cell) & set("<=>") for cell in c.samples)]
    for verdicts in side_by_side([column for column in columns if column.polarity >= 0]):
        for items in _item_sets(table, verdicts) if len(verdicts) == 2 else ():
            if len(items) != 2 or min(picks.share_understood(items, column) for column in verdicts) < MOST:
                continue
            # Against a baseline, the first game shows the baseline first.
            items = sorted(items, key=lambda item: "baseline" not in item.words)
            own = {titles.plain(item.title) for item in items}
            if all(
                picks.share_named(items, c) >= MOST or own & set(map(titles.plain, c.samples))
                for c in verdicts
            ):
                yield Proposal("pairs", items + verdicts)
                continue
            first, second = (picks.by_side(sample, items, column) for column in verdicts)
            differ = (first != second)[(first >= 0) & (second >= 0)]
            doubt = f"the sides under {quoted(verdicts[1])} may be swapped, as --layout both-orders says"
            yield Proposal(
                "both-orders" if 2 * differ.sum() > len(differ) else "pairs", items + verdicts, doubt
            )


def _with_ranks(table: SourceTable) -> Iterator[Proposal]:
    """A column of numbers for each column of items."""
    sided = families(table.free)
    for family in sided:
        ranks = list(family.values())
        if not ranks[0].is_numeric or ranks[0].kind is Kind.SHOWN:
            continue
        is_known = titles.is_rating(ranks[0].title) or titles.has(ranks[0].title, titles.RANKS)
        likely = _item_sets(table, ranks)
        for items in (list(other.values()) for other in sided if list(other) == list(family)):
            if [c for c in items if c.samples] in likely and (is_known or not items[0].is_numeric):
                yield Proposal(
                    "item-rank", items + ranks, "" if is_known else f"{quoted(*ranks)} may hold no ranks"
                )
    # Scores whose titles do not pair up often follow their items.
    items = sharing_values(table.names)
    scores = [column for item in items for column in table.numeric if column.index == item.index + 1]
    if len(items) == len(scores) > 1 and not as_family(scores):
        yield Proposal(
            "item-rank", items + scores, f"{quoted(*scores)} may not be the scores of {quoted(*items)}"
        )


def _with_wins(table: SourceTable) -> Iterator[Proposal]:
    """Two items, and counts or flags for the wins of each and for their ties."""
    tallies = [
        column
        for column in table.free
        if sum(words.tally_value(cell) is not None for cell in column.samples) >= MOST * len(column.samples)
    ]
    ties = [column for column in tallies if titles.has(column.title, "tie[sd]?|draw[sn]?|t|bothbad")]
    for wins in (*side_by_side([c for c in tallies if c not in ties]), *opposites(tallies)):
        is_known = all(
            titles.has(c.title, "w|wins?|won|winner|chosen|preferred|selected|better") for c in wins
        )
        if len(wins) == 2 and (is_known or titles.has(wins[0].title, "votes|count|n|wins")):
            for items in (items for items in _item_sets(table, [*wins, *ties]) if len(items) == 2):
                doubt = f"{quoted(*wins)} may not count the wins of {quoted(*items)}"
                yield Proposal("wins", [*items, *wins, *ties], "" if is_known else doubt)


def proposals(table: SourceTable) -> list[Proposal]:
    """Of the layouts pairs, both-orders, item-rank, best-worst and wins."""
    picked = list(_with_two_verdicts(table)) or [*_winners_and_losers(table), *_with_one_pick(table)]
    return [*picked, *_with_ranks(table), *_with_best_and_worst(table), *_with_wins(table)]
