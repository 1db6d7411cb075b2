"""Apply a model to tables, texts and documents."""
