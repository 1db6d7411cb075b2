"""Findings on the terminal and in files, for contracts and opinions alike."""
