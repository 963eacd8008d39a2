"""Improving a model by answers: choosing questions, recording answers, updating and explaining."""
