"""Read one formula: its scale, the fallbacks, its confidence and its verification."""
