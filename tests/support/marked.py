"""Results with a cluster that the test itself settles."""

import re

from fastcoref import Resolution


def with_clusters(marked):
    """The phrases in square brackets are one cluster."""
    found = enumerate(re.finditer(r"\[[^]]*\]", marked))
    spans = [[own.start() - 2 * number, own.end() - 2 * number - 2] for number, own in found]
    return Resolution.from_dict({"text": re.sub(r"[][]", "", marked), "clusters": [spans]})
