"""Drives a stock Firefox, through Playwright's support for WebDriver BiDi."""

# Firefox calls home for many reasons. The tests name 127.0.0.1, so they need no DNS at all.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "extensions.systemAddon.update.enabled": False,
    # Without a screen, Firefox says that it has no pointer. 6 is a fine one that can hover.
    "ui.primaryPointerCapabilities": 6,
    "ui.allPointerCapabilities": 6,
}


def launch(playwright, path):
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=path, firefox_user_prefs=PREFERENCES
    )
