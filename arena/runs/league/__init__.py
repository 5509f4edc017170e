"""`league`: a comparison among strangers, which remembers the matches that it has played."""
