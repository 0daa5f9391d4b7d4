"""Small Maven repositories, as folders and as servers on this machine."""

import hashlib
import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from support import write_tree


def tags(**values):
    return "".join(f"<{key}>{value}</{key}>" for key, value in values.items() if value)


def coordinates(text):
    """`name`, `name:version` or `group:name:version`. The group is org.shop, and the version 1."""
    pieces = text.split(":")
    return pieces if len(pieces) == 3 else ["org.shop", *pieces, "1"][:3]


def identity(text):
    return tags(**dict(zip(("groupId", "artifactId", "version"), coordinates(text), strict=True)))


def need(text, *excluded, **more):
    exclusions = "".join(tags(exclusion=tags(groupId="org.shop", artifactId=name)) for name in excluded)
    return tags(dependency=identity(text) + tags(exclusions=exclusions, **more))


def pom(text, *needs, **more):
    listed = "".join(each if each.startswith("<") else need(each) for each in needs)
    return tags(project=identity(text) + tags(dependencies=listed, **more))


def jar(*entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for entry in entries:
            archive.writestr(zipfile.ZipInfo(entry), "")
    return data.getvalue()


def publish(repository, text, *needs, content=None, **more):
    group, name, version = coordinates(text)
    stem = f"{group.replace('.', '/')}/{name}/{version}/{name}-{version}"
    files = {f"{stem}.pom": pom(text, *needs, **more).encode()}
    if more.get("packaging") != "pom":
        files[f"{stem}.jar"] = content or jar(text)
    checksums = {f"{path}.sha1": hashlib.sha1(data).hexdigest() for path, data in files.items()}
    write_tree(repository, files | checksums)


@contextmanager
def serving(folder, status=lambda request: None):
    """Gives the URL of a server, which is also a proxy for itself. `status` may choose another answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            file = folder / urlsplit(self.path).path.lstrip("/")
            content = file.read_bytes() if file.is_file() else b""
            code = status(self) or (200 if content else 404)
            self.send_response(200 if code == "cut" else code)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:5] if code == "cut" else content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
