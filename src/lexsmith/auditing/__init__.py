"""Auditing models for identity bias with the Legal Safety Score."""
