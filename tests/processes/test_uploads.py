"""Uploads through a real web server: on its disk, in a backup, and in a bucket."""

import json
import shutil
import subprocess
import zipfile
from contextlib import suppress

import boto3
import httpx
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from operations.runtime.network import LOOPBACK, free_port
from tests.processes.support import manage, refusal
from tests.support.pictures import picture_file
from tests.support.racing import wait_until

KEY, SECRET, BUCKET = "shop", "only-for-these-tests", "photos"


@pytest.fixture
def bucket(tmp_path):
    """A client of a SeaweedFS server, and the settings of a shop that uses it."""
    if not (weed := shutil.which("weed")):
        pytest.skip("There is no SeaweedFS (weed).")
    credentials = [{"accessKey": KEY, "secretKey": SECRET}]
    identity = {"name": KEY, "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = ["master", "volume", "filer", "s3"]
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ["", ".grpc"]}
    options = (
        f"-ip={LOOPBACK} -ip.bind={LOOPBACK} -dir=. -master.telemetry=false -s3 -s3.config=s3.json"
        " -s3.port.iceberg=0 -master.volumeSizeLimitMB=8 -volume.max=20 -volume.minFreeSpace=0"
        " -filer.localSocket=filer.sock -s3.localSocket=s3.sock -master.raftHashicorp"
    )
    command = [weed, "server", *options.split(), *(f"-{n}={port}" for n, port in ports.items())]
    url = f"http://{LOOPBACK}:{ports['s3.port']}"
    client = boto3.client(
        "s3",
        endpoint_url=url,
        region_name="us-east-1",
        aws_access_key_id=KEY,
        aws_secret_access_key=SECRET,
        config=Config(retries={"total_max_attempts": 1}),
    )

    def has_made_bucket():
        with suppress(BotoCoreError, ClientError):
            return client.create_bucket(Bucket=BUCKET)

    settings = {"BUCKET": BUCKET, "ENDPOINT_URL": url, "REGION": "us-east-1"}
    settings |= {"ACCESS_KEY": KEY, "SECRET_KEY": SECRET}
    with subprocess.Popen(command, cwd=tmp_path) as server:
        try:
            wait_until(has_made_bucket, seconds=90)
            yield client, {f"SHOP_S3_{name}": value for name, value in settings.items()}
        finally:
            server.kill()


@pytest.fixture
def upload(shop):
    """Adds a photo to a new product through the server on a port, and returns its URL."""
    staff = {"Authorization": f"Bearer {shop.tokens(1)[1]}"}

    def send(port, colour):
        with httpx.Client(
            base_url=f"http://{LOOPBACK}:{port}/api/v1/", headers=staff, trust_env=False, timeout=60
        ) as api:
            product = {"title": "Tee", "variants": [{"price": 1, "stock": 1}]}
            made = api.post("staff/products/", json=product).json()
            files = {"file": ("a.jpg", picture_file(colour).read())}
            return api.post(f"staff/products/{made['id']}/images/", files=files).json()["url"]

    yield send
    shop.stop("photos")
    shutil.rmtree(shop.folder.path / "uploads", ignore_errors=True)


def get(url):
    return httpx.get(url, trust_env=False, timeout=60)


def test_a_backup_carries_the_uploads(shop, upload, tmp_path):
    url, folder = upload(shop.start_web("photos", workers=1), "red"), shop.folder.path / "uploads"
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert get(url).content == get(url).content == files[url.rpartition("/")[2]]
    shop.manage("backup", str(backup := tmp_path / "shop.dump"))
    assert backup.stat().st_mode & 0o077 == 0
    assert zipfile.ZipFile(backup).read("database.dump").startswith(b"PGDMP")
    shutil.rmtree(folder)

    (cut := tmp_path / "cut.dump").write_bytes(backup.read_bytes()[:-200])
    assert "damaged" in refusal(manage(shop.folder.path, "restore", cut, "--noinput"))
    assert not folder.exists()
    shop.manage("restore", str(backup), "--noinput")
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == files


@pytest.mark.slow
def test_a_shop_moves_its_uploads_to_a_bucket_and_goes_on_there(shop, upload, bucket, tmp_path):
    client, settings = bucket
    port = shop.start_web("photos", workers=1)
    earlier = upload(port, "red")
    shop.manage("backup", str(backup := tmp_path / "shop.dump"))
    shutil.rmtree(shop.folder.path / "uploads")
    restored = manage(shop.folder.path, "restore", backup, "--noinput", **settings)
    assert restored.returncode == 0, restored.stderr

    later = upload(shop.start_web("photos", workers=1, port=port, **settings), "blue")

    assert not (shop.folder.path / "uploads").exists()
    for url in [earlier, later]:
        name = url.rpartition("/")[2]
        assert get(url).content == client.get_object(Bucket=BUCKET, Key=name)["Body"].read()
    copy = client.head_object(Bucket=BUCKET, Key=name.replace(".jpg", "-160.webp"))
    assert (copy["ContentType"], "immutable" in copy["CacheControl"]) == ("image/webp", True)
    assert get(later.replace("300x400", "300x401")).status_code == 404


@pytest.mark.slow
def test_a_backup_carries_the_uploads_in_a_bucket_or_fails(shop, upload, bucket, tmp_path):
    client, settings = bucket
    name = upload(shop.start_web("photos", workers=1, **settings), "green").rpartition("/")[2]
    backup = tmp_path / "shop.dump"
    assert manage(shop.folder.path, "backup", backup, **settings).returncode == 0

    locked_out = {**settings, "SHOP_S3_SECRET_KEY": "wrong"}
    assert "uploads" in refusal(manage(shop.folder.path, "backup", backup, **locked_out))

    with zipfile.ZipFile(backup) as archive:
        stored = client.get_object(Bucket=BUCKET, Key=name)["Body"].read()
        assert (archive.read(f"uploads/{name}"), len(archive.namelist())) == (stored, 4)


REMOVE_AND_PRUNE = """
from catalog.models import ProductImage
from core.models import TrackedUpload
from operations.unused_photos import prune_photos
ProductImage.objects.all().delete()
TrackedUpload.objects.update_or_create(
    path="/uploads/{name}", defaults={{"unused_since": "2020-01-01T00:00Z"}}
)
prune_photos()
"""


@pytest.mark.slow
def test_only_the_shop_that_uses_a_photo_deletes_it_from_the_bucket(shop, upload, bucket):
    client, settings = bucket
    live, _, name = upload(shop.start_web("photos", workers=1, **settings), "gold").partition(
        "/uploads/"
    )
    left = []
    for url in ["http://staging.localhost", live]:
        code = REMOVE_AND_PRUNE.format(name=name)
        pruned = manage(shop.folder.path, "shell", "-c", code, SHOP_URL=url, **settings)
        assert pruned.returncode == 0, pruned.stderr
        left.append(len(client.list_objects_v2(Bucket=BUCKET).get("Contents", [])))
    assert left == [4, 0]  # The picture, two copies and the live shop's claim.


@pytest.mark.slow
def test_a_nightly_backup_goes_to_a_private_bucket_and_restores_from_it(shop, bucket, tmp_path):
    client, uploads = bucket
    settings = {name.replace("SHOP_", "SHOP_BACKUP_"): value for name, value in uploads.items()}
    settings |= {"SHOP_BACKUPS": f"s3://{BUCKET}/nightly", "SECRET_KEY": shop.folder.secret_key()}
    made = manage(shop.folder.path, "backup", **settings)
    assert made.returncode == 0, made.stderr
    restored = manage(tmp_path / "new", "restore", "latest", "--noinput", **settings)
    assert restored.returncode == 0, restored.stderr

    anyone = {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject"}
    statement = {**anyone, "Resource": f"arn:aws:s3:::{BUCKET}/*"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    client.put_bucket_policy(Bucket=BUCKET, Policy=policy)
    assert "Anyone can read" in refusal(manage(shop.folder.path, "backup", **settings))
