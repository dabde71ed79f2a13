"""Reading Markdown as GitHub does, for the families that judge documents."""
