"""Active learning: choosing questions, recording answers, and explaining a label."""
