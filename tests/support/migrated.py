from operations.runtime.scratch import ScratchShop, scratch_shop
from shop.testing.migrated import copy_migrated_database


def cloned_shop(*, migrate=False, **settings):
    """A scratch shop on such a copy. It needs `migrate` only if its settings add apps."""
    return scratch_shop(durable=False, migrate=migrate, kind=_ClonedShop, **settings)


class _ClonedShop(ScratchShop):
    def start_postgres(self):
        if not self.folder.postgres.exists():
            copy_migrated_database(self.folder)
        super().start_postgres()
