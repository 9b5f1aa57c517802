HIGH_OFFICES: dict[str, str]
