"""Pages as the world makes them, printed by Chromium with their labels."""
