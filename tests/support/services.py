import shutil
from contextlib import ExitStack, contextmanager

from django.conf import settings

from operations.runtime import embedded
from operations.runtime.folders import DataFolder
from tests.support.migrated import copy_migrated_database


@contextmanager
def own_services():
    folder = DataFolder(settings.SHOP_DATA_DIR)
    folder.create()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder.path)
        if settings.SHOP_EMBEDDED_POSTGRES:
            copy_migrated_database(folder)
            server = embedded.postgres(folder, durable=False)
            stack.enter_context(embedded.running(server, folder, embedded.postgres_answers))
        if settings.SHOP_EMBEDDED_VALKEY:
            server = embedded.valkey(folder)
            stack.enter_context(embedded.running(server, folder, embedded.valkey_answers))
        yield
