"""The training loop, fine-tuning and export. Needs the `train` extra."""
