"""A student's guess, shown beside what the experiment found."""

from dataclasses import dataclass
from html import escape

from shared.desk.kernel import running_shell

NO_GUESS = "(you made none)"

# No colour is set for the text, so that it suits a dark theme too.
_BOX = (
    '<div style="flex: 1 1 16em; padding: .5em .9em; border-left: 4px solid {colour}; '
    'background: {colour}1a"><div style="font-weight: bold">{title}</div>'
    '<div style="white-space: pre-wrap">{text}</div></div>'
)
_ROW = (
    '<div class="tex2jax_ignore mathjax_ignore" '
    'style="display: flex; flex-wrap: wrap; gap: .8em; max-width: 60em">{}{}</div>'
)


@dataclass(frozen=True, repr=False)
class Reveal:
    """A guess and a finding, which a notebook shows side by side, each under its title."""

    guess: str
    finding: str

    def __repr__(self) -> str:
        return f"Your guess: {self.guess or NO_GUESS}\nThe result: {self.finding}"

    def _repr_html_(self) -> str:
        return _ROW.format(
            _BOX.format(colour="#888888", title="Your guess", text=escape(self.guess or NO_GUESS)),
            _BOX.format(colour="#0072b2", title="The result", text=escape(self.finding)),
        )

    def show(self) -> None:
        if running_shell():
            from IPython.display import display

            display(self)
        else:
            print(self)
