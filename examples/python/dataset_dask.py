"""Makes the data set of dataset.py on a Dask cluster, with one renderer in each worker.

    python3 dataset_dask.py [SCHEDULER]

With no address, it starts two workers on this machine. Every worker needs stillframe and Pillow.
"""

import logging
import sys
from pathlib import Path

import dataset
from distributed import Client, Nanny, Scheduler, SpecCluster, as_completed


def spread(client: Client, folder: Path) -> None:
    """Each worker makes its renderer in its first sample, and keeps it: see `dataset.studio`."""
    client.upload_file(dataset.__file__)
    numbers = {client.submit(dataset.render_sample, n): n for n in range(dataset.SAMPLES)}
    for future in as_completed(list(numbers)):
        # Once nothing refers to a future, the cluster frees its sample.
        dataset.save(future.result(), numbers.pop(future), folder)


def local_cluster() -> SpecCluster:
    """Two workers and no dashboard. A LocalCluster would serve its status pages beyond loopback."""
    private: dict[str, object] = {
        "host": "127.0.0.1",
        "dashboard": False,
        "dashboard_address": "127.0.0.1:0",
    }
    worker = {"cls": Nanny, "options": private | {"nthreads": 1, "silence_logs": logging.ERROR}}
    return SpecCluster(
        scheduler={"cls": Scheduler, "options": private | {"port": 0}},
        workers={0: worker, 1: worker},
        silence_logs=logging.ERROR,
    )


def main() -> None:
    if len(sys.argv) > 1:
        with Client(sys.argv[1]) as client:
            spread(client, Path("dataset"))
    else:
        with local_cluster() as cluster, Client(cluster) as client:
            spread(client, Path("dataset"))


if __name__ == "__main__":
    main()
