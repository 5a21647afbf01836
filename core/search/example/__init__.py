"""Search by an example picture, or by a box on one."""
