"""The deal at a glance: who, from when, for how long, and on what terms."""
