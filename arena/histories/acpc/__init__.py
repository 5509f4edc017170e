"""The logs of the Annual Computer Poker Competition's dealer."""
