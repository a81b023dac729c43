"""What annotators do: take items and answer them."""
