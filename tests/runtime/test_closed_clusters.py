"""Dask clusters with TLS, on 127.0.0.1."""

from pathlib import Path

import dask.config
import networkx as nx
import pytest
from distributed import Client, LocalCluster, Security

import hatsolve
from hatsolve import InputError

GRAPHS = ["A_", "Bw", "Cl"]


@pytest.fixture(scope="module")
def cluster():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tls://", security=True, **loopback
    ) as started:
        assert started.scheduler_address.startswith("tls://127.0.0.1:")
        yield started


def keys_in_a_file(security, authority):
    """Dask's settings for a client that holds one key and trusts a scheduler with another, or the same."""
    Path("client.pem").write_text(security.tls_client_key + security.tls_client_cert)
    Path("authority.pem").write_text(authority.tls_ca_file)
    tls = "distributed.comm.tls"
    return dask.config.set({f"{tls}.ca-file": "authority.pem", f"{tls}.client.cert": "client.pem"})


def test_a_census_runs_over_tls(cluster, cli):
    tasks_before = cluster.scheduler.n_tasks
    done = hatsolve.census(GRAPHS, "out", scheduler=cluster)
    assert [(row.lower, row.upper) for row in done.rows] == [(2, 2), (3, 3), (3, 3)]
    assert cluster.scheduler.n_tasks >= tasks_before + len(GRAPHS) and cli("verify", "out").code == 0


def test_a_client_serves_several_calls_and_stays_open(cluster, tmp_path):
    with Client(cluster, set_as_default=False) as client:
        square = hatsolve.graph_game(nx.cycle_graph(4), colors=4)
        lost = hatsolve.solve(square, engine="cubes", scheduler=client)
        assert (lost.status, lost.certified) == ("loss", True)
        assert hatsolve.hat_number(nx.cycle_graph(4), scheduler=client).value == 3
        assert hatsolve.census(GRAPHS, tmp_path, scheduler=client).closed == 3
        assert client.submit(abs, -2).result() == 2
    with pytest.raises(InputError, match="must be open"):
        hatsolve.census(GRAPHS, tmp_path, scheduler=client)


def test_the_command_line_gets_in_with_the_key_and_only_with_it(cluster, cli, monkeypatch):
    command = ["census", "--vertices", 3, "-o", "out", "--scheduler", cluster.scheduler_address]
    keyless = cli(*command)
    assert keyless.code == 2 and "needs TLS keys" in keyless.err
    with monkeypatch.context() as patch, keys_in_a_file(Security.temporary(), cluster.security):
        patch.setattr("hatsolve.runtime.jobs.CONNECT_SECONDS", 1)
        assert cli(*command).code == 2 and not Path("out").exists()
    with keys_in_a_file(cluster.security, cluster.security):
        ran = cli(*command)
    assert ran.code == 0 and "no TLS" not in ran.err


@pytest.mark.parametrize("scheduler", [8786, "", object()])
def test_anything_else_is_no_scheduler(scheduler, tmp_path):
    with pytest.raises(InputError, match="a Dask client, a Dask cluster, or an address"):
        hatsolve.census(GRAPHS, tmp_path, scheduler=scheduler)
