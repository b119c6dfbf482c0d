"""Starting Triton and talking to it."""
