"""The corpus, the training recipe and the evaluation of the shipped weights."""
