"""A module for each format of table: how it is read, and how it is written."""
