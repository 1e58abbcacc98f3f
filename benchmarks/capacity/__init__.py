"""How many games by mail one machine holds. docs/hosts/capacity.md has the method."""
