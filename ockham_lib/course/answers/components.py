"""Answers for lesson 14."""

import math

from ockham_lib.course.answers.answer import LOST_2PI, Answer

_places = 14 / (math.sqrt(2 * math.pi) * 0.1)
_thinning = math.log(3000 / 10) / math.log(300_000 / 10)
_invisible = 0.6

ANSWERS = {
    "14a": Answer(
        300 / _places,
        {
            300 / (14 / 0.1): LOST_2PI,
            300 * _places: "Having to search is a cost, so divide by the number of places.",
            _places: "That is the number of places; now divide the local Bayes factor by it.",
            300 / 77: "The places are set by the error bar of the energy, not by the channels.",
        },
        digits=2,
    ),
    "14b": Answer(
        _thinning,
        {
            (3000 - 10) / (300_000 - 10): "The prior is uniform in the logarithm of the height.",
            _thinning**3: "The two-line model pays for its two heights as well.",
            1 / _thinning: "A wider prior is spread more thinly, so the odds must fall.",
        },
        digits=2,
    ),
    "14c": Answer(
        math.comb(5, 2) * _invisible**2,
        {
            _invisible**2: "Any two of the five lines could be the invisible ones.",
            math.perm(5, 2) * _invisible**2: "That counts each pair of lines twice.",
            (4 * _invisible) ** 2: "The fifth line's factor is not the fourth's. Count the pairs.",
            math.comb(5, 2) * _invisible / 4: "That is five against four; compare with three.",
        },
        digits=2,
    ),
}
