"""Bring the settings in a stored recipe, model or checkpoint up to date. Nothing else knows their former names."""

from typing import Any

_RENAMED = {
    ("network", "attention", "mixed"): "hierarchical",  # it has the same weights, and reads alike
    ("training", "schedule", "halve"): "halve-by-epoch",
}
_DROPPED = [("data", "typed_spaces")]  # it is always on


def migrated(tables: dict[str, Any]) -> dict[str, Any]:
    """Return a copy with today's settings. What is damaged is left for the caller's checks to name."""
    found = {name: dict(table) for name, table in tables.items() if isinstance(table, dict)}
    for (name, setting, former), present in _RENAMED.items():
        if found.get(name, {}).get(setting) == former:
            found[name][setting] = present
    for name, setting in _DROPPED:
        found.get(name, {}).pop(setting, None)
    return tables | found
