"""From links to clusters, their confidences and the rows of a result."""
