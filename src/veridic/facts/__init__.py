"""The fact store: typed values, segments, snapshots, and the views that the VM reads."""
