from shop.settings.environment import env, switch

SECRET_KEY = env.str("SECRET_KEY")
DEBUG = switch("DEBUG", default=False)
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=["127.0.0.1", "localhost", "[::1]"])
