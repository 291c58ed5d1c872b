"""The erp-harness command. Each subcommand is a module: its docstring is its help, `Settings` holds
its flags, and `main` runs it and returns the exit status."""
