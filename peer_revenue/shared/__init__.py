"""The product itself. It imports nothing from the functions, the command or the infrastructure."""
