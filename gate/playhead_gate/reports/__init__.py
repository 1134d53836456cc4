"""Reports. `summary` turns results into plain, scrubbed data; each other module spells that in one format."""
