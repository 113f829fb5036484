"""Parsing without writing a pipeline: text files, lists of sentences, and Ray datasets."""
