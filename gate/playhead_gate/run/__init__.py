"""Asking a candidate its cases."""
