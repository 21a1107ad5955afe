"""Lines of prose in many typefaces, to train the line network on."""
