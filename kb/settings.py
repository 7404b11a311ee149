"""Every TRACEKB_* variable here is described in docs/settings.md."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from platformdirs import user_data_path

from kb.environment import device, flag, positive, prepare_data_folder, setting, url

DATA_DIR = setting("TRACEKB_DATA_DIR", Path, user_data_path("tracekb")).expanduser().resolve()
DATABASE_URL = setting("TRACEKB_DATABASE_URL", url("postgresql", "postgres", "sqlite"), "")
BROKER_URL = setting("TRACEKB_BROKER_URL", url("redis", "rediss"), "")
MODEL = setting("TRACEKB_MODEL", str, "")
DEVICE = setting("TRACEKB_DEVICE", device, "")
PUBLIC = setting("TRACEKB_PUBLIC", flag, False)
SITE_URL = setting("TRACEKB_SITE_URL", url("https", "http"), "")
LEASE_SECONDS = setting("TRACEKB_LEASE_SECONDS", positive, 90)
SEARCHES_PER_MINUTE = setting("TRACEKB_SEARCHES_PER_MINUTE", positive, 120)
GITHUB_URL = setting("TRACEKB_GITHUB_URL", url("https", "http"), "https://api.github.com")
GITHUB_TOKEN = setting("TRACEKB_GITHUB_TOKEN", str, "")
SYNC_MINUTES = setting("TRACEKB_SYNC_MINUTES", positive, 60)
SERVER_URL = setting("TRACEKB_URL", url("https", "http"), "")
SERVER_TOKEN = setting("TRACEKB_TOKEN", str, "")

SECRET_KEY = prepare_data_folder(DATA_DIR)
DEBUG = False

# `serve` sets these two.
LISTENS_BEYOND_LOOPBACK = False
TERMINAL_TOKEN = ""

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "tracekb.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
HAS_EXTERNAL_DATABASE = "sqlite" not in DATABASES["default"]["ENGINE"]
if HAS_EXTERNAL_DATABASE:
    # Notices within a minute that the server's machine is gone. The URL's own options win.
    _patience = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 3}
    DATABASES["default"]["OPTIONS"] = _patience | DATABASES["default"].get("OPTIONS", {})
else:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        "PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Web nodes and workers share no disk, so with an external database the uploads wait in it.
STORAGES = {
    "default": {
        "BACKEND": "triage.storage.DatabaseStorage"
        if HAS_EXTERNAL_DATABASE
        else "django.core.files.storage.FileSystemStorage"
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = DATA_DIR / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600

INSTALLED_APPS = [
    "triage",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "triage.access.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "triage.access.ReadingAccess",
]
ROOT_URLCONF = "kb.urls"

# The wheel holds templates and static files inside this package, a checkout beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
# Swagger UI's files. Listing ninja as an app would import it at the start of every command.
_ninja = Path(find_spec("ninja").origin).parent  # type: ignore[union-attr, arg-type]
STATICFILES_DIRS = [_assets / "static", _ninja / "static"]
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# Browsers share cookies between the ports of localhost, so Django's usual names would collide.
SESSION_COOKIE_NAME = "tracekb_session"
CSRF_COOKIE_NAME = "tracekb_csrf"

# Any host name is served, but only loopback names are served without a login: see triage.access.
ALLOWED_HOSTS = ["*"]
if SITE_URL:
    CSRF_TRUSTED_ORIGINS = [f"{urlsplit(SITE_URL).scheme}://{urlsplit(SITE_URL).netloc}"]
if SITE_URL.startswith("https"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # Health checks and `tracekb search` on a node's own machine do not pass the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^api/search$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# A paste may have 10 MB, and encoding it for a form or as JSON can triple that.
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024 * 1024

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # Django would log each "not ready yet" as an error.
        "django.request": {"filters": [lambda record: getattr(record, "status_code", 0) != 503]},
        "triage": {"level": "INFO"},
        "waitress.queue": {"level": "ERROR"},
    },
}
