<?xml version="1.0" encoding="UTF-8"?>
<source_file URI="farm.sgm" TYPE="text"><document DOCID="farm"><entity ID="E1" TYPE="PER">
<entity_mention ID="E1-1"><extent><charseq START="0" END="3">Anna</charseq></extent>
<head><charseq START="0" END="3">Anna</charseq></head></entity_mention>
<entity_mention ID="E1-2"><extent><charseq START="9" END="11">her</charseq></extent>
<head><charseq START="9" END="11">her</charseq></head></entity_mention>
</entity></document></source_file>
