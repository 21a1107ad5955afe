"""Results as files: JSON Lines that a later run continues, and documents for people."""
