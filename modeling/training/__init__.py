"""Training encoders further on projects."""
