"""A form's controls, and the values that they accept."""
