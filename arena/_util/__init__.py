"""Helpers that know nothing about poker."""
