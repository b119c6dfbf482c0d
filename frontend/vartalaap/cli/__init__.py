"""The `vartalaap` command."""
