import html
import json
import re

import numpy as np
import pytest

from ockham_lib.course import axes, label, picture, slider
from ockham_lib.plots import MODELS, POSTERIOR, PRIOR


def test_a_figure_needs_alt_text_and_keeps_it_as_text():
    with pytest.raises(ValueError, match="alt is empty"):
        picture(axes("title"), " ")
    assert 'alt="&quot;&gt;"' in picture(axes("title"), '">').html


def test_a_slider_carries_every_frame_and_shows_the_first_without_a_script():
    control = slider(lambda v: picture(axes("t"), f'"{v}"'), "<b>", [3, 1, 2.0004], start=2)
    page = control._repr_mimebundle_()["text/html"]
    frames = json.loads(html.unescape(re.search('data-frames="(.*?)"', page)[1]))
    assert [value for value, _, _ in frames] == ["1", "2", "3"]
    assert 'value="1"' in page and '<img alt="&quot;2&quot;"' in page and "<b>" not in page


@pytest.mark.parametrize("colour", [PRIOR, POSTERIOR, *MODELS])
def test_a_label_has_the_contrast_that_wcag_asks_of_text(colour):
    label(ax := axes("title"), 0, 0, "text", colour)
    rgb = np.asarray(ax.texts[0].get_color())
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    assert 1.05 / (linear @ [0.2126, 0.7152, 0.0722] + 0.05) >= 4.5
