"""Gold and agreement: computed word by word, stored, and shown."""
