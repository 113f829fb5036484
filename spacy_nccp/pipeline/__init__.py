"""Everything that knows spaCy and thinc."""
