"""The networks, in PyTorch. Reading never imports them: it runs their ONNX export."""
