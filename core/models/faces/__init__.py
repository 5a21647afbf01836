"""OpenCV's face models: YuNet finds faces, and SFace tells them apart."""

DETECTOR, RECOGNISER = "yunet.onnx", "sface.onnx"  # The prepared files.
