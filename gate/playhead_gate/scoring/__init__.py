"""Scoring a trial, and the rules that compare a suite with its baseline."""
