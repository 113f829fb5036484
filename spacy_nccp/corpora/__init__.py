"""Parsing files of raw text, on one machine or many."""
