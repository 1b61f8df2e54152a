import logging

from celery import shared_task

from core.sweeps import sweep
from shop.audit import find_differences, remember

logger = logging.getLogger(__name__)


@shared_task
@sweep(at_most=1)
def audit() -> None:
    differences = find_differences()
    remember(differences)
    for difference in differences:
        logger.error("Audit: %s", difference)
