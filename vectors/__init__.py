"""Term, sense and context vectors, and the models that compare them."""
