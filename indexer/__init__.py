"""Corpora, their analysis, and the Whoosh index that holds their counts."""
