"""Train the layout network: python -m unrender.training.layout."""
