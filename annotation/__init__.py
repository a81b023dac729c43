"""Studies, judgments, adjudication and gold."""
