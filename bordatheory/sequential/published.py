"""Figures printed in the second paper: its six matrices and its Table 1.

The paper is a Japanese article on exact ranking from pairwise comparisons. Only a damaged text of it is
at hand, without its authors' names. docs/proofs/second-paper.md says what is inferred.
"""

from fractions import Fraction

# Row i holds the chances, in thousandths, that item i beats items i + 1, i + 2, and so on. The printed
# lower triangles are the complements, except that (e) has 0.372 in row 4 against 0.627 in row 1.
UPPER_TRIANGLES: dict[str, tuple[tuple[int, ...], ...]] = {
    # The two synthetic instances are not printed. They are inferred from the table.
    "k3": ((600, 700), (700,)),
    "k20": tuple((700,) * later for later in range(19, 0, -1)),
    "a": ((550, 550, 540, 610, 610), (550, 550, 580, 600), (540, 510, 560), (540, 510), (510,)),  # ArXiv
    "b": ((528, 665), (657,)),  # Netflix
    "c": ((686, 750, 778), (688, 730), (617,)),
    "d": (
        (506, 557, 556, 597, 601, 621, 725, 780, 747, 835, 898),
        (529, 520, 577, 580, 581, 681, 730, 735, 785, 852),
        (504, 516, 530, 539, 592, 631, 679, 711, 727),
        (526, 523, 541, 612, 641, 693, 722, 742),
        (507, 522, 607, 691, 722, 766, 796),
        (522, 583, 615, 670, 682, 698),
        (642, 620, 652, 699, 732),
        (573, 605, 657, 691),
        (551, 594, 624),
        (504, 519),
        (604,),
    ),
    "f": (
        (553, 578, 684, 729, 808, 817, 826),
        (526, 636, 685, 773, 783, 794),
        (612, 662, 754, 765, 776),
        (554, 661, 674, 688),
        (610, 624, 639),
        (514, 530),
        (516,),
    ),
    "e": (
        (553, 566, 627, 524, 675, 739, 701),
        (524, 553, 522, 608, 621, 640),
        (504, 534, 553, 665, 657),
        (524, 581, 727, 694),
        (517, 558, 547),
        (653, 629),
        (563,),
    ),
}

COLUMNS = ("reference", "mallows-mpr", "plpac-ampr", "fpru", "proposed")

# Mean numbers of comparisons, to three digits, by δ and instance, in the table's order.
TABLE_1: dict[Fraction, dict[str, tuple[int, ...]]] = {
    Fraction("0.05"): {
        "k3": (185, 1_250, 1_120, 2_390, 726),
        "k20": (693, 15_300, 105_000, 30_700, 7_680),
        "a": (18_100, 387_000, 333_000, 585_000, 148_000),
        "b": (1_970, 16_500, 16_300, 27_000, 10_500),
        "c": (192, 1_420, 1_880, 2_790, 882),
        "d": (268_000, 3_210_000, 3_380_000, 7_050_000, 1_700_000),
        "f": (17_000, 172_000, 200_000, 375_000, 96_900),
        "e": (105_000, 1_270_000, 1_230_000, 2_430_000, 665_000),
    },
    Fraction("0.005"): {
        "k3": (328, 1_340, 1_310, 2_900, 971),
        "k20": (1_220, 17_300, 117_000, 35_600, 8_130),
        "a": (31_900, 416_000, 353_000, 650_000, 174_000),
        "b": (3_480, 18_300, 18_300, 34_200, 11_300),
        "c": (340, 1_600, 2_180, 3_610, 1_060),
        "d": (473_000, 3_530_000, 3_640_000, 8_640_000, 1_880_000),
        "f": (30_100, 188_000, 220_000, 450_000, 116_000),
        "e": (186_000, 1_330_000, 1_350_000, 2_930_000, 697_000),
    },
}


def printed(instance: str, delta: Fraction, column: str) -> int:
    """One figure of the second paper's Table 1."""
    return TABLE_1[delta][instance][COLUMNS.index(column)]
