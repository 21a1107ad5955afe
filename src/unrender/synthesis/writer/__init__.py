"""Random documents that LibreOffice Writer lays out, with a label for each line, to train the layout network on."""
