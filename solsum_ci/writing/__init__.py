"""Plans comments, proposes and verifies their sentences, and renders them in the house style."""
