"""Taiwanese indictments, from text to defendants, charge, facts and articles."""
