"""Finding the sentences of a contract that a non-lawyer should question."""
