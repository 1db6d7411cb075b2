"""Tune a language model with LoRA until it is both more accurate and fairer on statutory reasoning."""
