"""Which world a question or a file belongs to, and what each world holds possible."""
