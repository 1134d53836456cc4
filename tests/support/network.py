"""A provider behind TLS, and a company's proxy."""

import base64
import select
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiohttp import web

from tests.support.provider import FakeProvider

MAKE_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout key.pem -out ca.pem"
    " -subj /CN=example -addext subjectAltName=IP:127.0.0.1,DNS:inside.invalid"
    " -addext keyUsage=digitalSignature,keyCertSign"
)


class TlsProvider(FakeProvider):
    def __init__(self, folder):
        subprocess.run(MAKE_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
        self.ca_file = folder / "ca.pem"
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._context.load_cert_chain(self.ca_file, folder / "key.pem")
        super().__init__()

    async def _start(self):
        await super()._start()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=self._context).start()
        return f"https://127.0.0.1:{self._runner.addresses[1][1]}"


class Tunnel(BaseHTTPRequestHandler):
    """A company's proxy, which wants a password."""

    def do_CONNECT(self):
        self.server.seen.append(str(self.headers))
        is_known = self.headers["proxy-authorization"] == f"Basic {base64.b64encode(b'me:p@ss').decode()}"
        with socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2]))) as far:
            self.send_response_only(200 if is_known else 407)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while is_known and (data := (ready := select.select(other, [], [])[0][0]).recv(65536)):
                other[ready].sendall(data)


@contextmanager
def company_proxy():
    with ThreadingHTTPServer(("127.0.0.1", 0), Tunnel) as server:
        server.seen, server.address = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
