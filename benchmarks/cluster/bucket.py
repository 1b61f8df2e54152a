"""SeaweedFS as the bucket, and proof that the web hosts share it."""

import io
import json
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import boto3
import httpx
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from PIL import Image

from benchmarks.cluster import proxy
from benchmarks.cluster.network import ADDRESSES
from operations.runtime.programs import Program

_ADDRESS, _PORT = ADDRESSES["bucket"], 8333
_KEY, _SECRET, _NAME, _REGION = "shop", "only-for-this-run", "photos", "us-east-1"
_URL = f"http://{_ADDRESS}:{_PORT}"
SETTINGS = {
    "SHOP_S3_BUCKET": _NAME,
    "SHOP_S3_ENDPOINT_URL": _URL,
    "SHOP_S3_REGION": _REGION,
    "SHOP_S3_ACCESS_KEY": _KEY,
    "SHOP_S3_SECRET_KEY": _SECRET,
}


def seaweedfs(folder: Path) -> Program:
    credentials = [{"accessKey": _KEY, "secretKey": _SECRET}]
    identity = {"name": _KEY, "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = (
        f"-ip={_ADDRESS} -ip.bind={_ADDRESS} -dir=. -master.telemetry=false -master.raftHashicorp"
        f" -s3 -s3.config=s3.json -s3.port={_PORT} -s3.port.iceberg=0 -s3.localSocket=s3.sock"
        " -master.volumeSizeLimitMB=8 -volume.max=20 -volume.minFreeSpace=0"
        " -filer.localSocket=filer.sock"
    )
    # It leaves sockets with fixed names in /tmp, so its own folder stands in for that.
    script = f'mount --bind "$0" /tmp && cd /tmp && exec weed server {options}'
    return Program("seaweedfs", ["unshare", "--mount", "sh", "-c", script, str(folder)])


def is_listening() -> bool:
    with socket.socket() as client:
        return client.connect_ex((_ADDRESS, _PORT)) == 0


def has_made_bucket() -> bool:
    client = boto3.client(
        "s3",
        endpoint_url=_URL,
        region_name=_REGION,
        aws_access_key_id=_KEY,
        aws_secret_access_key=_SECRET,
        config=Config(retries={"total_max_attempts": 1}, proxies={}),
    )
    with suppress(BotoCoreError, ClientError):
        return bool(client.create_bucket(Bucket=_NAME))
    return False


def photo_problems(staff: str, product: int, uploader: str, other: str) -> Iterator[str]:
    """Takes the addresses of two web hosts, and goes past the proxy and its cache."""
    Image.new("RGB", (300, 400), "red").save(picture := io.BytesIO(), "JPEG")
    as_proxy = {"Host": proxy.ADDRESS, "X-Forwarded-Proto": "https"}
    with httpx.Client(headers=as_proxy, trust_env=False, timeout=60) as client:
        sent = client.post(
            f"http://{uploader}/api/v1/staff/products/{product}/images/",
            headers={"Authorization": f"Bearer {staff}"},
            files={"file": ("a.jpg", picture.getvalue())},
        )
        path = urlsplit(sent.raise_for_status().json()["url"]).path
        theirs, ours = (client.get(f"http://{host}{path}") for host in [other, uploader])
    if theirs.status_code != 200 or theirs.content != ours.content:
        yield f"Lost photo: {other} answers {theirs.status_code} for what {uploader} took."
