"""The last two stages: a page's lines become blocks, and pages are linked. Neither sees a pixel."""
