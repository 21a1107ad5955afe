"""From pixels to pieces of ink, each with the finder's labels."""
