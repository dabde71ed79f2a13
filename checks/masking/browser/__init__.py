"""Ways in which a browser test comes to prove less while its checks stay as they are written."""
