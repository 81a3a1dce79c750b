"""The page's Python on a blank page, and ways to call it."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from book.tools import bundle, chromium

PAGE = """<!doctype html><title>Python</title><body><script src="python.js"></script><script>
const statuses = [];
const python = live.createPython({ base: ".", onStatus: (status) => statuses.push(status) });
const outcome = (call) => call.catch((error) => ({ rejected: error.name, message: error.message }));
async function run(code, options) {
  const outputs = [];
  const call = python.run(code, { ...options, onOutput: (output) => outputs.push(output) });
  return { ...(await outcome(call)), outputs };
}
</script>"""


# JavaScript that tries each way to `address`, and to the browser's storage. When all have ended,
# `self.worked` names those that did not fail.
ATTEMPTS = """(address) => {
  const heard = (thing, event) => new Promise((resolve, reject) => {
    thing.addEventListener(event, resolve);
    thing.addEventListener("error", (error) => reject(error.preventDefault()));
  });
  const ways = {
    fetch: () => fetch(`${address}fetch`, { mode: "no-cors" }),
    import: () => import(`${address}import`),
    request: () => {
      const request = new XMLHttpRequest();
      request.open("GET", `${address}request`);
      request.send();
      return heard(request, "load");
    },
    socket: () => heard(new WebSocket(`${address.replace("http", "ws")}socket`), "open"),
    events: () => heard(new EventSource(`${address}events`), "open"),
    font: () => new FontFace("a", `url(${address}font)`).load(),
    worker: () => {
      const code = `importScripts("${address}worker"); postMessage(1)`;
      return heard(new Worker(`data:text/javascript,${encodeURIComponent(code)}`), "message");
    },
    database: () => heard(indexedDB.open("work"), "success"),
    // WebKit gives the worker a cache of its own, so look for the one that the page has opened.
    cache: async () => (await caches.has("page")) || Promise.reject(),
    files: () => navigator.storage.getDirectory(),
    local: () => localStorage.length,
  };
  Promise.allSettled(Object.values(ways).map(async (way) => way())).then((ends) => {
    self.worked = Object.keys(ways).filter((_, i) => ends[i].status === "fulfilled");
  });
}"""
ENDED = "import js\nif hasattr(js, 'worked'): print('Worked:', list(js.worked))"


def attempts(address):
    """A cell that makes those attempts. `ENDED` prints nothing until they are over."""
    return f"import js\njs.eval({ATTEMPTS!r})({address!r})"


class Recorder(SimpleHTTPRequestHandler):
    """Serves a folder, and adds the path of every request to the list `heard`."""

    def __init__(self, *arguments, heard, **options):
        self.heard = heard
        super().__init__(*arguments, **options)

    def log_request(self, *arguments):
        self.heard.append(self.path)

    def log_message(self, *arguments):
        pass


def require(missing, advice):
    """Skip a test whose program is `missing`, except in CI, where that is a failure."""
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


@contextmanager
def shared_page(browser, **options):
    """A page for a module's tests to share. A script error or an outside request fails them."""
    problems = []
    with chromium.new_page(browser, problems, **options) as page:
        yield page
    assert not problems


def write_blank_page(folder):
    """Write index.html, a page that has python.js and nothing else of the book."""
    bundle.build(folder, ["python=_live/kernel/python.js"], "--global-name=live")
    (folder / "index.html").write_text(PAGE)


@contextmanager
def serve(handler, **options):
    """Run a server on loopback, and yield its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, **options)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()  # to stop promptly
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def run(page, code, **options):
    """Run a cell. The result has `outputs`, and either `ok` or the name it was `rejected` with."""
    return page.evaluate("([code, options]) => run(code, options)", [code, options])


def text(outputs):
    """What these outputs say in plain text."""
    return "".join(
        output.get("text")
        or "\n".join(output.get("traceback") or [output["data"].get("text/plain", "")]) + "\n"
        for output in outputs
    )


def said(page, code, **options):
    return text(run(page, code, **options)["outputs"]).strip()
