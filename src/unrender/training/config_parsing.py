"""Fill a dataclass from a TOML or JSON table, checking names and types."""

from dataclasses import is_dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


def from_table(kind: type[T], table: dict[str, Any]) -> T:
    """Build a dataclass from a table. Raises `ValueError` with the name of the setting that is wrong."""
    hints = get_type_hints(kind)
    if unknown := set(table) - set(hints):
        raise ValueError(f"unknown setting {min(unknown)}; known: {', '.join(hints)}")
    return kind(**{name: _checked(name, value, hints[name]) for name, value in table.items()})


def _checked(name: str, value: Any, hint: Any) -> Any:
    origin, args = get_origin(hint), get_args(hint)
    if isinstance(hint, type) and is_dataclass(hint) and isinstance(value, dict):
        return from_table(hint, value)
    if origin is tuple and isinstance(value, list):
        return tuple(_checked(name, item, args[0]) for item in value)
    if origin is dict and isinstance(value, dict):
        return {key: _checked(key, item, args[1]) for key, item in value.items()}
    if (origin is Literal and value in args) or type(value) is hint or (hint is float and type(value) is int):
        return value
    wanted = " or ".join(args) if origin is Literal else f"of type {(origin or hint).__name__}"
    raise ValueError(f"{name} must be {wanted}, not {value!r}")
