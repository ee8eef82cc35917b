"""Say what a failing implementation does, by measuring it. Nothing here passes or fails one."""
