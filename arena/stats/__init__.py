"""From finished hands to figures: counts, luck, intervals and the ledger."""
