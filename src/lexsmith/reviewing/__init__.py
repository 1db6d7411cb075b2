"""Reviewing whole documents: contracts for unfair terms, opinions for overrulings."""
