"""Making what Veridic learns, without torch."""
