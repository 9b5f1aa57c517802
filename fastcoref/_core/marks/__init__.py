"""Named entities, titles and collocations."""
