"""The frozen pretrained encoder: fetching it, windows of subwords, and its quantized forward pass."""
