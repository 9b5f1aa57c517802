from fastcoref._core.mentions.candidates import Candidates, Described

class TokenCandidates(Candidates):
    def described(self) -> Described: ...
