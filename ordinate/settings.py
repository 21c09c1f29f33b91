SECRET_KEY = "placeholder until the settings are written"
INSTALLED_APPS = ["ordinate"]
