"""Every setting. A field here is a flag, an environment variable and a key of the settings file."""
