"""Import ONNX Runtime with its telemetry off.

By default it stores a device id and a queue of events in the user's cache, and uploads them.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as ONNX Runtime starts

import onnxruntime

onnxruntime.disable_telemetry_events()  # all that can be done if the program has imported it already

__all__ = ["onnxruntime"]
