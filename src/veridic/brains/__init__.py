"""What a brain is, and loading one."""
