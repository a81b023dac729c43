"""The error that users are meant to read."""


class Refusal(Exception):
    """Why something cannot be done, in the user's terms.

    Actions raise it. Pages, the API, jobs and the command line each show its message. The API
    also sends the `details`.
    """

    def __init__(self, message: str, **details: str) -> None:
        super().__init__(message)
        self.details = details
