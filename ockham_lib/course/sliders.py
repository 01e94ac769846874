"""Sliders whose frames are all drawn when the cell runs.

They need no kernel afterwards, so they move at once, and survive being saved or published.
"""

import html
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ockham_lib.course.figures import Picture

_SHOW_FRAME = """
const [value, alt, src] = JSON.parse(this.dataset.frames)[this.value];
this.setAttribute('aria-valuetext', value);
this.nextElementSibling.textContent = value;
Object.assign(this.closest('div').querySelector('img'), {alt, src});
""".replace("\n", "")


@dataclass(frozen=True, repr=False)
class Slider:
    """A control above the picture that it changes."""

    draw: Callable[[Any], Picture]
    description: str
    values: Sequence[float]
    start: float

    def __repr__(self) -> str:
        return self.draw(self.start).alt

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        pictures = {value: self.draw(value) for value in self.values}
        frames = [[f"{value:g}", each.alt, each.source] for value, each in pictures.items()]
        # nbval must see the sign that marks a random number, so it is not escaped.
        first, stored = pictures[self.start], json.dumps(frames, ensure_ascii=False)
        control = (
            f'<input type="range" max="{len(frames) - 1}" value="{self.values.index(self.start)}" '
            f'aria-valuetext="{self.start:g}" autocomplete="off" oninput="{_SHOW_FRAME}" '
            f'data-frames="{html.escape(stored)}" '
            'style="width:260px;max-width:45%;margin:0 10px;vertical-align:middle">'
        )
        name = html.escape(self.description)
        label = f"<label>{name}{control}<span>{self.start:g}</span></label>"
        page = f'<div class="slider mathjax_ignore"><p>{label}</p>{first.html}</div>'
        return first._repr_mimebundle_() | {"text/html": page}


def slider(draw: Callable[[Any], Picture], description: str, values: Any, start: float) -> Slider:
    """Show ``draw(start)``, under a slider that runs through `values`, rounded to three digits."""
    *others, first = (float(f"{value:z.3g}") for value in (*values, start))
    return Slider(draw, description, sorted({*others} - {first} | {start}), start)
