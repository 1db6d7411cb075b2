"""The workbench as an HTTP server. Its routes parse, call `lexsmith.workbench`, and answer."""
