"""Working offline: an annotator’s share as a spreadsheet, and their answers back from it."""
