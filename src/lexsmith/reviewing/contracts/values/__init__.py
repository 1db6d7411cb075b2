"""What has a fixed form in a contract: numbers, periods, dates, sums and places, read from plain text."""
