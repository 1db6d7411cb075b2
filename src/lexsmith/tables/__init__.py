"""Tables in and out, examples, splits and data checks."""
