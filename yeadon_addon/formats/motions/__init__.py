"""Files that hold a motion, or what was found of one."""
