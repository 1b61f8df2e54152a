import shop.files.admin  # noqa: F401
