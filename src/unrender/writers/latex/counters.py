"""Follow LaTeX's counters, and set one only where it would not give the printed number by itself."""

from collections import Counter

from unrender.writers.latex.characters import escaped
from unrender.writers.manuscript.numbers import Count, Form, count_of

SECTIONS = ("section", "subsection", "subsubsection")

_FIRST_APPENDIX = Count(Form(style="Alph"), 1)


class Counters:
    def __init__(self) -> None:
        self.definitions: list[str] = []  # for the preamble
        self._parents = dict(zip(SECTIONS[1:], SECTIONS, strict=False))  # whose step sets each back to zero
        self._looks = {name: rf"\the{parent}.\arabic{{{name}}}" for name, parent in self._parents.items()}
        self._values = Counter[str]()
        self._shown: dict[str, str] = {}  # since its parent's last step
        self._forms: dict[str, Form] = {}  # of those that have been used

    def is_next(self, name: str, number: str) -> bool:
        count = self._count(name, number)
        return name in self._forms and count == Count(self._forms[name], self._values[name] + 1)

    def step(self, name: str, number: str) -> str:
        """Count one more, and return the commands that must come before it, so that it shows this number."""
        count, commands = self._count(name, number), ""
        is_first = name not in self._forms
        if is_first and name not in SECTIONS and count and count.form == Form(f"{self._shown.get('section')}."):
            self.definitions.append(rf"\numberwithin{{{name}}}{{section}}")
            self._parents[name], self._looks[name] = "section", self._look(name, count, "section")
        elif not is_first and name == "section" and count == _FIRST_APPENDIX:
            commands, self._looks[name], self._values[name] = "\\appendix\n", self._look(name, count), 0
        look = self._look(name, count, self._parents.get(name)) if count else escaped(number)
        if look != self._looks.get(name, rf"\arabic{{{name}}}"):
            self.definitions += [rf"\renewcommand{{\the{name}}}{{{look}}}"] * is_first
            commands += f"\\gdef\\the{name}{{{look}}}\n" * (not is_first)  # which outlasts any environment around it
        value = count.value if count else self._values[name] + 1
        commands += f"\\setcounter{{{name}}}{{{value - 1}}}\n" * (value != self._values[name] + 1)
        self._looks[name], self._values[name], self._shown[name] = look, value, number
        self._forms[name] = count.form if count else Form()
        self._reset_within(name)
        return commands

    def _count(self, name: str, number: str) -> Count | None:
        return count_of(number, Count(self._forms.get(name, Form()), self._values[name] + 1))

    def _look(self, name: str, count: Count, parent: str | None = None) -> str:
        before, style, after = count.form
        is_within = parent in self._shown and before == f"{self._shown[parent]}."
        return (rf"\the{parent}." if is_within else escaped(before)) + rf"\{style}{{{name}}}" + escaped(after)

    def _reset_within(self, name: str) -> None:
        for child in (child for child, parent in self._parents.items() if parent == name):
            self._values[child] = 0
            self._shown.pop(child, None)
            self._reset_within(child)
