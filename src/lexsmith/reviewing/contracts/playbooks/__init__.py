"""A user's own rules for a contract, and whether a contract meets them."""
