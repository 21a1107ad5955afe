"""The layout network: what it is shown of a page, and what it says."""
