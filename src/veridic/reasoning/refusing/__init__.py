"""Why a question is refused, and what to offer in its place."""
