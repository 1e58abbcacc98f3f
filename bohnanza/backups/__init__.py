"""Every table in one file, which either database reads, in this release or a later one."""
