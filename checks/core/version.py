"""Which release this is."""


def version() -> str:
    from importlib import metadata  # slow to import

    try:
        return metadata.version("truegreen")
    except metadata.PackageNotFoundError:
        return "unknown"
