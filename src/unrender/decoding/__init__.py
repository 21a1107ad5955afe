"""Search for tokens under the grammar. It sees a `Backend`, and no pixels."""
