"""`chart`: what an agent does with each of the 169 starting hands."""
