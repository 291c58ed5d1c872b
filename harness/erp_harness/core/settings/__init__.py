"""Every setting. Each field here is a flag, an environment variable and a settings file key."""
