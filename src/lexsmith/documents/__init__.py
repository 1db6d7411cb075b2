"""Contracts and opinions, from files to sentences."""
