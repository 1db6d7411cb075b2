"""What to raise with the other side, and the wording to send them."""
