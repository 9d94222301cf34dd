"""Scripts that set up environments, build the add-on and renew the data that it ships."""
