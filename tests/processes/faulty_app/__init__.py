"""Settings, views and a task that fail while they hold a buyer's data, for the tests of Sentry."""
