"""The paste box, its results, a thread's page and signing in."""
