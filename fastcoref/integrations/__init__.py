"""fastcoref behind the interfaces of other libraries: `spacy` and `fcoref`."""
