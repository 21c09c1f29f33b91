"""Django settings. Operators change them only through the variables in docs/deployment.md."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.utils.functional import SimpleLazyObject

from ordinate import environment

_package = Path(__file__).resolve().parent
ASSETS_DIR = _package / "_assets" if (_package / "_assets").is_dir() else _package.parent
DATA_DIR = environment.data_dir()
# Commands that work on files alone must run even where this folder cannot be made.
with suppress(OSError):
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = False
SECRET_KEY = SimpleLazyObject(environment.secret_key)
DATABASES = {"default": environment.database()}
POOLED = environment.pooled()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "ordinate.urls"

INSTALLED_APPS = [
    "ordinate",
    "ordinate.api",
    "studies",
    "annotator",
    "ordering",
    "evaluation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "ordinate.server.middleware.OutageMiddleware",
    "ordinate.server.middleware.SignInRequiredMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "studies.people.access.editing",
            ],
        },
    }
]

# Where the app is reached

_public = environment.public_url()
_https = _public.scheme == "https"
PUBLIC_ORIGIN = f"{_public.scheme}://{_public.netloc}" if _public.netloc else ""
FORCE_SCRIPT_NAME = _public.path or None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_ORIGIN else []
TRUSTED_PROXIES = environment.trusted_proxies()
if _https:
    # Whoever forges this header gains only stricter checks on their own request.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # Short, because it binds every other site and port on the same host name.
    SECURE_HSTS_SECONDS = 3600
    SILENCED_SYSTEM_CHECKS = [
        # The proxy redirects to HTTPS. Done here, it would loop behind one that hides the scheme.
        "security.W008",
        # A lab's subdomains, and browsers' preload lists, are not ours to commit to HTTPS.
        "security.W005",
        "security.W021",
    ]

STATIC_URL = f"{_public.path}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

# Guards

SESSION_COOKIE_NAME = "ordinate_session"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = LANGUAGE_COOKIE_PATH = f"{_public.path}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
CSRF_FAILURE_VIEW = "ordinate.views.errors.csrf_failure"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "study-list"
LOGOUT_REDIRECT_URL = "sign-in"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# Name and address together, so that one person's typing cannot lock out a whole lab.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "ordinate.server.proxies.throttled_address"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "ordinate.accounts.throttled_name"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
# People type passwords into the wrong field, so the log does not repeat a user name.
AXES_SENSITIVE_PARAMETERS = ["username"]
AXES_LOCKOUT_TEMPLATE = "ordinate/locked_out.html"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [Path(__file__).resolve().parent / "locale"]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "ordinate.server.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "ordinate": {"level": "INFO"},
        "studies": {"level": "INFO"},
    },
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["ordinate.api.protocol.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["ordinate.api.protocol.StorableJSON"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "ordinate.api.protocol.AnyAccept",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "ordinate.api.openapi.Operations",
    "EXCEPTION_HANDLER": "ordinate.api.protocol.describe_error",
    "FORMAT_SUFFIX_KWARG": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Ordinate API",
    "DESCRIPTION": "Make a token on your account page, and give it under Authorize to try a call.",
    "VERSION": "1",
    "SORT_OPERATIONS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # Leaves each list of choices where it is used.
    "POSTPROCESSING_HOOKS": [],
}

# What the worker calls for each kind of run. Names, so that a lower app can ask for a higher
# app's work without importing it.
RUN_KINDS = {
    "experiment": "evaluation.results.experiments.carry_out",
    "explain": "evaluation.results.explanations.carry_out",
    "learn": "ordering.learning.run.learn",
    "train": "ordering.learning.requests.train",
    "corpus": "ordering.learning.background.read_upload",
    "results": "evaluation.results.dashboards.keep_results",
    "download": "evaluation.results.built_files.build",
    "freeze": "evaluation.judging.rounds.freeze",
    "preview": "ordinate.imports.steps.preview",
    "import": "ordinate.imports.steps.store",
    "suggest": "ordinate.lifecycle.topics.accept_suggestions",
}
# A busy worker starts spares, so that a track waits for no other. `at_once` bounds their memory.
RUN_TRACKS: dict[str, dict[str, Any]] = {
    "short": {
        "kinds": ("freeze", "preview", "import", "suggest", "results", "explain"),
        "at_once": 3,
    },
    "learning": {"kinds": ("learn", "corpus"), "at_once": 2},
    "files": {"kinds": ("download",), "at_once": 2},
    "long": {"kinds": ("experiment", "train"), "at_once": 1},
}
# Each builds on what the one before it left, so a study has one of these under way at a time.
RUNS_IN_TURN = ("freeze", "preview", "import", "suggest")
# A long run waits for any of these that its study asked for earlier, or it would see only a part.
RUNS_THAT_ADD = ("import", "suggest", "corpus")
# What a worker calls about once a minute.
CHORES = [
    "ordinate.agreement.tables.forget_old_tables",
    "evaluation.results.built_files.forget_old_downloads",
]
