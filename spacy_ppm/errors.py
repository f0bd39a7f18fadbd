"""The one exception that users' mistakes raise."""


class PPMError(ValueError):
    """Bad input or settings. The message is one plain sentence that says what to do."""
