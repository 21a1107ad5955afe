"""Data sets, augmentation, the training loop and export. Needs the `train` extra."""
