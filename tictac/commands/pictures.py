"""Telling that two files hold the same picture. zlib gives other bytes on other systems."""

import hashlib
import io
import re
import zlib
from contextlib import suppress

from PIL import Image


def fingerprint(data: bytes) -> bytes:
    """A digest of what a PNG or one of our PDFs shows. Of any other file, a digest of its bytes."""
    with suppress(OSError, ValueError, zlib.error, Image.DecompressionBombError):  # it is damaged
        if data.startswith(b"\x89PNG"):
            image = Image.open(io.BytesIO(data))
            data = image.convert("RGBA").tobytes() + repr([image.size, image.info]).encode()
        elif data.startswith(b"%PDF"):
            data = _uncompressed(data)
    return hashlib.sha256(data).digest()


def _uncompressed(pdf: bytes) -> bytes:
    """With its streams unpacked, and without their lengths or the table of offsets at its end."""
    body = pdf.rpartition(b"\nxref\n")[0] or pdf
    body = re.sub(rb"(?s)\nstream\n(.*?)\nendstream", lambda x: zlib.decompress(x[1]), body)
    return re.sub(rb"/Length\s\d+|(?<= 0 obj\n)\d+(?=\nendobj)", b"", body)
