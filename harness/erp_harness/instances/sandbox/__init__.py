"""ERPs that the harness did not start: sandboxes."""
