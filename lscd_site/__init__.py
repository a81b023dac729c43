"""Settings, URLs, accounts, jobs and the command line."""
