"""An async no-limit hold'em arena."""
