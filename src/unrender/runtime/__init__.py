"""What runs a model: the `Backend` protocol, and a model folder under ONNX Runtime."""
