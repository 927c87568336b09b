"""Word problems: the host holds the numbers, proposers pick steps from its menu, and the VM computes."""
