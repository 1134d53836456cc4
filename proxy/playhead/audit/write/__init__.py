"""Writing exchanges to the log."""
