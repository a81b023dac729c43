"""Projects, periods, words, usages, sense inventories and the files they come in."""
