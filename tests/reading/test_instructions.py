"""What a question says about which end is best."""

import pytest

from bordatheory.reading.guessing.instructions import puts_the_worst_first, unexplained


@pytest.mark.parametrize(
    ("question", "is_reversed"),
    [
        *(
            (text, False)
            for text in (
                "Rank these 5 teas from most to least liked",
                "From 1 (best) to 5 (worst)",
                "best = 1, worst = 5",
                "From 5 (worst) to 1 (best)",
                "Rank 1 to 5, where 1 is your favourite",
                "Your top 3, best first",
                "Put your favourite at the top",
                "Rank at least two",
            )
        ),
        *(
            (text, True)
            for text in (
                "From least to most liked",
                "1 = least favourite",
                "Rank 1 to 5, with 5 being best",
                "best = 5, worst = 1",
                "Higher is better",
                "Put your favourite last",
                "Worst first",
                "Rank what you dislike",
            )
        ),
    ],
)
def test_a_question_may_say_that_the_worst_comes_first(question, is_reversed):
    assert puts_the_worst_first(question) is is_reversed


@pytest.mark.parametrize(
    "question",
    [
        "Rank (5 = top)",
        "Rank these: 5 top",
        "Rank, best in final position",
        "Rank, 1 = first to go",
        "Rank these backwards",
        "Rank from best to worst, giving the winner 4",
    ],
)
def test_words_that_could_turn_a_ranking_round_are_left_unexplained(question):
    assert unexplained(question)


@pytest.mark.parametrize(
    "question",
    [
        "3. Please rank the following pizza toppings in order of preference",
        "Final position",
        "Rank these 5 teas",
        "Rank from 1 (best) to 5 (worst)",
        "What matters in a job? 1 = most important, 6 = least important",
    ],
)
def test_a_plain_request_to_rank_is_understood(question):
    assert unexplained(question) == []
