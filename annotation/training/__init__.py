"""What comes before the first item: terms, guidelines and the tutorial."""
