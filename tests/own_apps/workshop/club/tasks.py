import os
import time
from pathlib import Path

from celery import Task, shared_task

from shop.celery import app


@shared_task(base=Task)
def note(word):
    with Path(os.environ["SHOP_DATA_DIR"], "notes").open("a") as notes:
        print(word, file=notes)


@shared_task
def dawdle(word):
    note(f"{word}-began")
    while not Path(os.environ["SHOP_DATA_DIR"], "go-on").exists():
        time.sleep(0.1)
    note(f"{word}-ended")


@app.on_after_configure.connect
def add_entry(sender, **kwargs):
    sender.add_periodic_task(1, note.s("added"), name="added")
