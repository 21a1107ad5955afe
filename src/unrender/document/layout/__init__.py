"""The second stage: labelled ink becomes regions, in reading order."""
