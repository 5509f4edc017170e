"""What the runs that measure win rates share: the tally job, AIVAT and the running totals."""
