"""Prompted language models: back ends, the answer cache, prompts and answer parsing."""
