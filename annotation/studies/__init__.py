"""Setting up studies and following them."""
