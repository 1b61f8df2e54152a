from shop.celery import app


def test_beat_names_only_tasks_that_a_worker_finds():
    app.loader.import_default_modules()
    assert "spreadsheets.tasks.run_imports" in app.conf.beat_schedule
    assert app.conf.beat_schedule.keys() - app.tasks.keys() == set()
