"""The page that shows results. Users' text reaches it only as JSON, which its script shows as text."""
