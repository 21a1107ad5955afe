"""Find the format of each InkML trace: which of a point's values are X and Y, and which way they run."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from unrender.errors import UnrenderError
from unrender.inputs.xml_files import local_name

_SETTINGS = ("traceFormat", "inkSource", "context")  # what gives a format; of several, the first counts


class Axes(NamedTuple):
    columns: list[int]
    signs: list[int]


_USUAL = Axes([0, 1], [1, 1])


def id_of(element: Element) -> str | None:
    return element.get("id") or element.get("{http://www.w3.org/XML/1998/namespace}id")


def traces_in(root: Element) -> list[tuple[Element, Axes]]:
    """Every trace, in order, with its axes."""
    contexts = _Contexts(root)
    # Some writers define one format and never refer to it.
    defined = root.find("{*}definitions//{*}traceFormat") if root.find(".//*[@contextRef]") is None else None
    try:
        return list(contexts.walk(root, _USUAL if defined is None else contexts.axes(defined, _USUAL)))
    except RecursionError as error:
        raise UnrenderError("the InkML file's contexts or groups go round in a circle, or too deep") from error


class _Contexts:
    def __init__(self, root: Element) -> None:
        self._named = {id_of(element): element for element in root.iter() if local_name(element.tag) in _SETTINGS}
        self._known: dict[Element, Axes] = {}

    def walk(self, parent: Element, current: Axes) -> Iterator[tuple[Element, Axes]]:
        """A setting holds for what follows it, unless it is only defined. A reference holds within its element."""
        for element in parent:
            tag = local_name(element.tag)
            if tag not in _SETTINGS:
                own = self._referred(element.get("contextRef"), current)
                yield from [(element, own)] if tag == "trace" else self.walk(element, own)
            elif local_name(parent.tag) != "definitions":
                current = self.axes(element, current)

    def axes(self, setting: Element, inherited: Axes) -> Axes:
        if setting not in self._known:
            is_format = local_name(setting.tag) == "traceFormat"
            self._known[setting] = _of_format(setting) if is_format else self._of_context(setting, inherited)
        return self._known[setting]

    def _of_context(self, context: Element, inherited: Axes) -> Axes:
        for tag in _SETTINGS:
            if (child := context.find("{*}" + tag)) is not None:
                return self.axes(child, inherited)
            if reference := context.get(tag + "Ref"):
                return self._referred(reference, inherited)
        return inherited

    def _referred(self, reference: str | None, otherwise: Axes) -> Axes:
        if not reference:
            return otherwise
        file, _, name = reference.rpartition("#")
        if file:
            raise UnrenderError("the InkML file takes its format from another file, which is not loaded")
        if name in self._named:
            return self.axes(self._named[name], _USUAL)
        return _USUAL if name.startswith("Default") else otherwise


def _of_format(trace_format: Element) -> Axes:
    channels = trace_format.findall(".//{*}channel")
    names = [channel.get("name") for channel in channels]
    backwards = {channel.get("name") for channel in channels if channel.get("orientation") == "-ve"}
    return Axes(
        [names.index(name) if name in names else usual for usual, name in enumerate("XY")],
        [-1 if name in backwards else 1 for name in "XY"],
    )
