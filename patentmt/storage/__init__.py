"""Settings, atomic writes, manifests and the cache."""
