"""The parts of reading an HTML page that a browser does unseen."""
