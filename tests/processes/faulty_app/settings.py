from shop.settings import *  # noqa: F403

ROOT_URLCONF = "tests.processes.faulty_app.urls"
CELERY_IMPORTS = ["tests.processes.faulty_app.tasks"]
