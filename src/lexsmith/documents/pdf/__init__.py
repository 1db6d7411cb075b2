"""PDF files and pictures of pages, read by what is shown and where it stands."""
