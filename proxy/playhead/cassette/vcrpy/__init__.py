"""Other recorders' files: reading their layouts, matching their takes, and exporting ours for them."""
