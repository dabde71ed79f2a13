"""A self-signed certificate for the loopback address."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization


def server_context(path, private_key):
    """Write the certificate and its key to `path`, and give a context that serves it."""
    key, now = serialization.load_pem_private_key(private_key.encode(), None), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    addresses = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = draft.add_extension(addresses, critical=False).sign(key, hashes.SHA256())
    path.write_bytes(certificate.public_bytes(serialization.Encoding.PEM) + private_key.encode())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context
