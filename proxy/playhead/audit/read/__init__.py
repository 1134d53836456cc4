"""Listing, searching and counting what the log holds."""
