"""Programs keep working, and stored data opens whole: each release is frozen here, and held against this one."""
