"""Firefox over WebDriver BiDi, with the few calls of Playwright's page that the shared tests make.

Playwright drives only its own build of Firefox, or one newer than Debian's.
"""

import base64
import json
import os
import shutil
import subprocess
import time

from websockets.sync.client import connect

# It looks up no host, so it reaches nothing but the desk's own address.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
KEYS = {"\n": "\ue006", "Backspace": "\ue003", "End": "\ue010", "ArrowLeft": "\ue012"}


class Firefox:
    """One browser with one tab. It is its own `keyboard` and `mouse`."""

    def __init__(self, profile):
        program = (
            os.environ.get("MUTAGRADE_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
        )
        assert program, "Install Firefox, or set MUTAGRADE_FIREFOX to its path."
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items()
        )
        (profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        log = profile / "log.txt"
        with log.open("w") as stream:
            self._process = subprocess.Popen(command, stdout=stream, stderr=stream)
        self._until(lambda: "listening on ws://" in log.read_text(), "Firefox to start")
        address = log.read_text().partition("listening on ")[2].split()[0]
        self._socket = connect(f"{address}/session", proxy=None, max_size=None, open_timeout=60, legacy=True)
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.getTree")["contexts"][0]["context"]
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": 1366, "height": 768})
        self.keyboard = self.mouse = self

    def close(self):
        self._socket.close()
        self._process.terminate()
        self._process.wait()

    def goto(self, address):
        self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def go_back(self):
        self._send("browsingContext.traverseHistory", context=self._tab, delta=-1)

    def evaluate(self, function):
        target, code = {"context": self._tab}, f"JSON.stringify(({function})() ?? null)"
        answer = self._send("script.evaluate", expression=code, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot", context=self._tab)["data"])

    def wait_for_function(self, function):
        self._until(lambda: self.evaluate(function), function)

    def type(self, keys):
        steps = [{"type": step, "value": KEYS.get(key, key)} for key in keys for step in ("keyDown", "keyUp")]
        self._act("key", steps)

    def press(self, key):
        self.type([key])

    def click(self, x, y):
        presses = ({"type": step, "button": 0} for step in ("pointerDown", "pointerUp"))
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses])

    def _act(self, device, steps):
        actions = [{"type": device, "id": device, "actions": steps}]
        self._send("input.performActions", context=self._tab, actions=actions)

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(timeout=60))
        assert answer["type"] == "success", answer
        return answer["result"]

    @staticmethod
    def _until(condition, what):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"Waited in vain for {what}"
            time.sleep(0.05)
