"""Write a network as a model folder."""
