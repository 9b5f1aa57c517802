"""Short texts whose clusters are known by construction, for kinds that prose shows too seldom."""
