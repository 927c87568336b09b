"""The proposers of steps for word problems. They see a problem's words, and none of its numbers."""
