"""Models that Veridic trains: their shapes, their files, and running them with numpy alone."""
