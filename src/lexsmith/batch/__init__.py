"""One map over many inputs: in this process, on all cores, or on a Ray cluster."""
