from typing import Self

class Stages:
    def finish(self) -> Self: ...
