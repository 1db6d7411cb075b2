"""What changed between two versions of a contract, and whom each change helps."""
