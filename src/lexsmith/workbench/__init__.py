"""The browser workbench: its store, its jobs, its server and its page."""
