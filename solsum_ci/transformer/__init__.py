"""The summariser: inputs, vocabulary, network, decoding and training. All torch is here."""
