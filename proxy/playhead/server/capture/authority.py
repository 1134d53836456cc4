"""The certificate authority at which an app's TLS ends. Its key never leaves this process's memory."""

import importlib.util
import os
import secrets
import ssl
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import trustme
from cachetools import LRUCache
from cryptography.hazmat.primitives import serialization

# Each client reads its trusted certificates from one of these.
TRUST_VARIABLES = (
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "AWS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "DENO_CERT",
    "GIT_SSL_CAINFO",
    "HTTPLIB2_CA_CERTS",
    "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
)


class Authority:
    """Issues a certificate for any host. `bundle` is a file of its own certificate and the usual roots."""

    def __init__(self) -> None:
        self._ca = trustme.CA(organization_name="Playhead", organization_unit_name="capture")
        self._folder = TemporaryDirectory(prefix="playhead-")
        self._contexts: LRUCache[str, ssl.SSLContext] = LRUCache(1000)
        self.bundle = Path(self._folder.name, "certificates.pem")
        roots = [file.read_bytes() for file in dict.fromkeys(_usual_roots()) if file.is_file()]
        self.bundle.write_bytes(b"\n".join([self._ca.cert_pem.bytes(), *roots]))

    def context_for(self, host: str) -> ssl.SSLContext:
        """The server's side of TLS for a host. Raises ValueError if it is not a host's name or address."""
        if host not in self._contexts:
            self._contexts[host] = self._new_context(self._ca.issue_cert(host))
        return self._contexts[host]

    def _new_context(self, certificate: trustme.LeafCert) -> ssl.SSLContext:
        # `ssl` reads a key only from a file, so this one is written under a password that stays in memory.
        password = secrets.token_hex(32).encode()
        key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(password),
        )
        file = Path(self._folder.name, f"{secrets.token_hex(8)}.pem")
        file.write_bytes(key + certificate.cert_chain_pems[0].bytes())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.set_alpn_protocols(["http/1.1"])
        try:
            context.load_cert_chain(file, password=password)
        finally:
            file.unlink()
        return context


@cache
def authority() -> Authority:
    """This process's authority. A client that was made in one test or block keeps trusting it in the next."""
    return Authority()


def _usual_roots() -> Iterator[Path]:
    """The files that clients would have trusted without us."""
    yield from map(Path, filter(None, map(os.environ.get, TRUST_VARIABLES)))
    yield Path(ssl.get_default_verify_paths().openssl_cafile)
    if (certifi := importlib.util.find_spec("certifi")) and certifi.origin:
        yield Path(certifi.origin).with_name("cacert.pem")
