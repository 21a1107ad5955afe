"""The files of a document that has been read: one in any format, its figures, or a folder of them."""
