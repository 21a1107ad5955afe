"""The web page and the HTTP interfaces. Needs the `serve` extra."""
