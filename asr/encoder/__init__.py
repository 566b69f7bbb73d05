"""The frozen w2v-BERT 2.0 speech encoder: its download, filterbank, ONNX graph and session."""
