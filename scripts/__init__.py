"""The project's own tools. Those in folders run as modules, from the root of the checkout."""
