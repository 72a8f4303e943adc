"""The client's gRPC side: credentials, balancing, retries and deadlines."""

import ipaddress
import json
import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from curvegp import _errors, _wire

File = str | Path | None

# No call changes the server, so all are safe to retry. CANCELLED is what a call gets when it
# reaches a replica in the instant that it stops.
_RETRIES = {
    "maxAttempts": 5,
    "initialBackoff": "0.1s",
    "maxBackoff": "2s",
    "backoffMultiplier": 2.5,
    "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED"],
}
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [{"name": [{"service": _wire.SERVICE}], "retryPolicy": _RETRIES}],
}
_ARGUMENTS = {
    "grpc.service_config": json.dumps(_SERVICE_CONFIG),
    "grpc.max_receive_message_length": -1,
    "grpc.per_rpc_retry_buffer_size": 64 << 20,
    # By default gRPC waits up to two minutes to notice that a replica is back.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 500,
    "grpc.dns_min_time_between_resolutions_ms": 1000,
    # A replica whose machine has died closes no connection. Its calls move on after two of these.
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 10_000,
    "grpc.http2.ping_timeout_ms": 10_000,
    "grpc.http2.max_pings_without_data": 0,
}
_ERRORS = {
    grpc.StatusCode.INVALID_ARGUMENT: _errors.InvalidArgument,
    grpc.StatusCode.OUT_OF_RANGE: _errors.AnswerTooLarge,
    grpc.StatusCode.NOT_FOUND: _errors.NotFound,
    grpc.StatusCode.UNAUTHENTICATED: _errors.AccessDenied,
    grpc.StatusCode.PERMISSION_DENIED: _errors.AccessDenied,
}


def is_loopback(address: str) -> bool:
    hosts = [replica.rpartition(":")[0].strip("[]") for replica in address.split(",")]
    try:
        return all(host == "localhost" or ipaddress.ip_address(host).is_loopback for host in hosts)
    except ValueError:
        return False


def _system_authorities() -> bytes | None:
    """grpcio would trust a list of its own, which lacks a company's and is never updated."""
    if "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH" in os.environ:
        return None
    certificates = ssl.create_default_context().get_ca_certs(binary_form=True)
    return "".join(map(ssl.DER_cert_to_PEM_cert, certificates)).encode() or None


@dataclass(frozen=True)
class Credentials:
    tls: bool = False
    ca_file: File = None
    cert_file: File = None
    key_file: File = None
    server_name: str = ""
    token: str = field(default="", repr=False)
    token_file: File = None
    allow_insecure: bool = False

    @property
    def encrypted(self) -> bool:
        return any((self.tls, self.ca_file, self.cert_file, self.server_name))

    def check(self, address: str) -> None:
        """gRPC would report these faults only as a failure to connect, or not at all."""
        if ":" not in address or address.startswith(("http://", "https://")):
            raise _errors.InvalidArgument(f"the address must be HOST:PORT, not {address!r}")
        if bool(self.cert_file) != bool(self.key_file):
            raise _errors.InvalidArgument("mutual TLS needs both cert_file and key_file")
        if self.metadata() and not (self.encrypted or self.allow_insecure or is_loopback(address)):
            raise _errors.InvalidArgument(
                f"the token would travel to {address} unencrypted. Pass tls=True, or "
                "allow_insecure=True if the network is safe."
            )

    def metadata(self) -> list[tuple[str, str]]:
        """Reads the token file anew, as it may be rotated while in use."""
        if self.token_file:
            token = Path(self.token_file).read_text("utf-8-sig").partition("\n")[0].strip()
        elif self.token:
            token = self.token.strip()
        else:
            return []
        if not re.fullmatch("[!-~]+", token):
            source = f"the first line of {self.token_file}" if self.token_file else "token"
            raise _errors.InvalidArgument(f"{source} must be a token, in ASCII and without spaces")
        return [("authorization", f"Bearer {token}")]

    def open(self, address: str) -> grpc.Channel:
        # A proxy would carry a call to loopback, and its token, off this machine.
        arguments: dict[str, object] = {
            **_ARGUMENTS,
            "grpc.enable_http_proxy": not is_loopback(address),
        }
        target = f"ipv4:{address}" if "," in address and address[0].isdigit() else address
        if not self.encrypted:
            return grpc.insecure_channel(target, list(arguments.items()))
        if self.server_name:
            arguments["grpc.ssl_target_name_override"] = self.server_name
        files = (self.ca_file, self.key_file, self.cert_file)
        authorities, key, cert = (Path(file).read_bytes() if file else None for file in files)
        tls = grpc.ssl_channel_credentials(
            authorities if self.ca_file else _system_authorities(), key, cert
        )
        return grpc.secure_channel(target, tls, list(arguments.items()))


class Channel:
    def __init__(self, address: str, credentials: Credentials, timeout: float) -> None:
        credentials.check(address)
        self._address = address
        self._credentials = credentials
        self._timeout = timeout
        self._channel = credentials.open(address)
        self._stubs = {
            name: self._channel.unary_unary(
                f"/{_wire.SERVICE}/{name}", request.SerializeToString, response.FromString
            )
            for name, (request, response) in _wire.METHODS.items()
        }

    def call(self, method: str, request: _wire.Message) -> _wire.Message:
        try:
            return self._stubs[method](request, self._timeout, self._credentials.metadata())
        except grpc.RpcError as error:
            raise self._explained(error.code(), error.details()) from None

    def close(self) -> None:
        self._channel.close()

    def _explained(self, code: grpc.StatusCode, details: str) -> _errors.Error:
        if code == grpc.StatusCode.DEADLINE_EXCEEDED:
            return _errors.DeadlineExceeded(f"{self._address} did not answer in {self._timeout} s")
        if code == grpc.StatusCode.UNAVAILABLE:
            return _errors.Unavailable(
                f"{self._address} is unavailable ({details}). Check that the server runs there "
                "and that both sides agree on TLS."
            )
        if code in _ERRORS:
            return _ERRORS[code](details)
        return _errors.Error(f"{code.name}: {details}")
