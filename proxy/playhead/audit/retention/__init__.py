"""Erasing, purging and copying the log."""
