"""The English of doc comments: words in identifiers, verbs, sentences and what they may say."""
