"""The values that a page is read as. They hold no pixels but a picture's PNG."""
