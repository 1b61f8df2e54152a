from celery import shared_task


@shared_task(name="count")
def count(text):
    return int(text)
