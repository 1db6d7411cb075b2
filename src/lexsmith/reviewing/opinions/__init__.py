"""Overrulings in court opinions."""
