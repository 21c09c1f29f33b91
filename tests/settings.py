from ordinate.settings import *  # noqa: F403
