"""What comes with the package, learnt from SemCor, and which corpora may use it."""
