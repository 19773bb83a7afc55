"""Real browsers, driven by Selenium. They open only files and loopback addresses."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

BROWSERS = ("chromium", "firefox")
PATIENCE = 120

# It runs before any script of a page, and keeps what went wrong there.
_WATCH = """() => {
  window.problems = [];
  addEventListener("error", ({ message, target }) => problems.push(message ?? target.outerHTML), true);
  addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => problems.push(`policy: ${event.violatedDirective}`));
}"""


def programs(name, whole=False):
    """The paths of the browser and of its driver, each `None` if it is not installed.

    Chromium's headless shell draws the same pages with less work, but keeps none for the Back button.
    """
    if name == "chromium":
        # Not Debian's script of this name on the PATH: the driver would end that, and leave the browser.
        shell = None if whole else shutil.which("chromium-headless-shell", path="/usr/lib/chromium")
        return shell or shutil.which("chromium"), shutil.which("chromedriver")
    return shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")


@contextmanager
def opened(name, dark=False, whole=False):
    browser, driver = programs(name, whole)
    if not (browser and driver):
        pytest.skip(f"{name} or its driver is not installed; run .ci/browser")
    if name == "chromium":
        kind, service, options = webdriver.Chrome, webdriver.ChromeService(driver), webdriver.ChromeOptions()
        for flag in (
            "disable-gpu",
            "disable-quic",
            "disable-background-networking",
            "disable-component-update",
        ):
            options.add_argument(f"--{flag}")
        options.add_argument(f"--blink-settings=preferredColorScheme={0 if dark else 1}")
        options.add_argument("--hide-scrollbars")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
    else:
        kind, service, options = (
            webdriver.Firefox,
            webdriver.FirefoxService(driver),
            webdriver.FirefoxOptions(),
        )
        options.set_preference("layout.css.prefers-color-scheme.content-override", 0 if dark else 1)
        options.set_preference("ui.useOverlayScrollbars", 1)
    options.binary_location, options.enable_bidi = browser, True
    options.add_argument("--headless")
    with kind(options, service) as session:
        yield Tab(session)


class Tab:
    """One tab. Elements are named by CSS selectors."""

    def __init__(self, driver):
        self.driver = driver
        self._problems = []
        driver.set_script_timeout(PATIENCE)
        driver.command_executor.client_config.websocket_timeout = PATIENCE
        driver.script.add_preload_script(function_declaration=_WATCH)

    def resize(self, width, height):
        context = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(
            context=context, viewport={"width": width, "height": height}
        )

    def on_phone(self):
        self.resize(390, 844)

    def on_desktop(self):
        self.resize(1280, 800)

    def go(self, address):
        """Load a page afresh, even if it differs from this one only after the #."""
        self._problems += self._new_problems()
        if "#" in address and self.driver.current_url.partition("#")[0] == address.partition("#")[0]:
            self.driver.get("about:blank")
        self.driver.get(address)

    def reload(self):
        self._problems += self._new_problems()
        self.driver.refresh()

    def take_problems(self):
        """Each error, failed load or breach of the content security policy since the last call."""
        problems, self._problems = self._problems + self._new_problems(), []
        return problems

    def _new_problems(self):
        return self.value("window.problems?.splice(0) ?? []")

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def each(self, selector, expression):
        """The value of a JavaScript expression for each element, which it calls `it`."""
        return self.value(f"[...document.querySelectorAll(arguments[0])].map((it) => {expression})", selector)

    def texts(self, selector):
        return self.each(selector, "it.textContent.trim()")

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def boxes(self, selector):
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def wait_for(self, expression):
        WebDriverWait(self.driver, PATIENCE, poll_frequency=0.02).until(lambda _: self.value(expression))

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self._problems += self._new_problems()
        self.value("arguments[0].scrollIntoView({block: 'center'})", element := self.find(selector))
        element.click()

    def follow(self, link):
        """Click a link, and wait for its page."""
        address = self.find(link).get_property("href").partition("#")[0]
        self.click(link)
        self.wait_for(f"location.href.startsWith({address!r}) && document.readyState === 'complete'")

    def choose(self, menu, value):
        """Choose from a menu, and leave the focus on it, as a person's choice does."""
        Select(self.find(menu)).select_by_value(value)
        self.value("arguments[0].focus()", self.find(menu))

    def press(self, *keys):
        """Each key is a character, or a name such as `END` or `SHIFT+RIGHT`."""
        actions = ActionChains(self.driver)
        for key in keys:
            *held, pressed = (getattr(Keys, part) if len(part) > 1 else part for part in key.split("+"))
            for modifier in held:
                actions.key_down(modifier)
            actions.send_keys(pressed)
            for modifier in held:
                actions.key_up(modifier)
        actions.perform()

    def open_file(self, path):
        self.find("#file").send_keys(str(path))
        self.wait_for("document.getElementById('file').value === ''")
