"""Show where the model looked for each token."""
