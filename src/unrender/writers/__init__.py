"""From a document's blocks to text or bytes. No writer opens a file."""
