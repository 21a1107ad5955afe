"""LaTeX as a language: source → parse tree → normal form → source, or the tokens of the network."""
