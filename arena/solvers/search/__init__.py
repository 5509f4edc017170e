"""Decision-time search: depth-limited CFR over ranges, for the `cfr_*` agents."""
