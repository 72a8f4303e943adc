"""Certificates and a token for the tests of the server and its clients."""

import ssl
from pathlib import Path

import grpc

from tests import programs
from tests.protos import Stub
from tests.serving import fetch, http_address

TOKEN = "s3cret-t0ken"


class Authority:
    """Makes NAME.pem and NAME.key for "ca", and for a "server" and a "client" that it signs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.make("ca", "-addext", "keyUsage=keyCertSign")
        signed = ("-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE")
        self.make("server", *signed, "-addext", "subjectAltName=IP:127.0.0.1,DNS:models.test")
        self.make("client", *signed)

    def make(self, name: str, *flags: str) -> None:
        key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc")
        files = ("-keyout", f"{name}.key", "-out", f"{name}.pem", "-subj", f"/CN={name}")
        programs.run("openssl", "req", "-x509", *key, *files, *flags, cwd=self.folder)

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    def stub(self, server: programs.Server, client: "Authority | None" = None) -> Stub:
        files = [
            self / "ca.pem",
            *([client / "client.key", client / "client.pem"] if client else []),
        ]
        credentials = grpc.ssl_channel_credentials(*(file.read_bytes() for file in files))
        return Stub(server.address, credentials=credentials)

    def get(self, server: programs.Server, path: str, client: "Authority | None" = None) -> int:
        context = ssl.create_default_context(cafile=self / "ca.pem")
        if client:
            context.load_cert_chain(client / "client.pem", client / "client.key")
        return fetch(http_address(server), path, tls=context).status


def identity(folder: Authority | Path) -> tuple[object, ...]:
    """The flags that give a server the certificate in `folder`."""
    return ("--tls-cert", folder / "server.pem", "--tls-key", folder / "server.key")
