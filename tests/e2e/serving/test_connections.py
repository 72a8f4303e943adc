"""The server when it runs short of descriptors or processors."""

import contextlib
import os
import resource
import socket
import struct

import pytest

from tests import programs
from tests.protos import Stub
from tests.serving import connect, eventually, fetch, http_address, metrics, outcome

BURST = 400


def limited(models, *wrapper):
    flags = ("--models", models, "--http-listen", "127.0.0.1:0", "--poll", 0.02)
    return programs.listening(*wrapper, programs.BIN / "curvegp-server", *flags)


def answers_a_newcomer(server):
    return outcome(Stub(server.address).ListModels, {}, timeout=5) == "OK"


def descriptors(server):
    return len(os.listdir(f"/proc/{server.process.pid}/fd"))


def test_a_burst_past_the_descriptor_limit_harms_nothing_else(models, second):
    with limited(models, "prlimit", "--nofile=256") as server:
        regular = Stub(server.address)
        regular.ListModels({})
        with contextlib.ExitStack() as burst:
            for _ in range(BURST):
                burst.enter_context(connect(server.address))
            eventually(lambda: metrics(server)["curvegp_refused_connections_total"] > BURST - 256)
            assert fetch(http_address(server), "/v2/health/ready").status == 200
            second.publish(models / "fat" / "2.cgp")
            eventually(lambda: regular.GetModel({"model": "fat"}).model.version == "2")
            # The callers say nothing, so they lose their places without having left.
            eventually(lambda: answers_a_newcomer(server))


@pytest.mark.skipif(programs.SANITIZED, reason="UBSan needs descriptors of its own")
def test_both_ports_recover_after_the_process_had_no_descriptor_left(start):
    server = start()
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (8, limits[1]))
    with connect(server.address), connect(http_address(server)):
        eventually(lambda: "keeping the loaded models" in server.log())
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, limits)
    eventually(lambda: answers_a_newcomer(server))
    assert fetch(http_address(server), "/v2/health/ready").status == 200


@pytest.mark.parametrize("port", ["grpc", "http"])
def test_connections_that_are_reset_at_once_leak_no_descriptor(start, port):
    server = start()
    before = descriptors(server)
    for _ in range(BURST):
        with connect(server.address if port == "grpc" else http_address(server)) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert answers_a_newcomer(server)
    eventually(lambda: descriptors(server) < before + 10)


def test_raises_its_soft_limit_and_plans_for_the_processors_that_it_may_use(models):
    one_processor = ("taskset", "-c", min(os.sched_getaffinity(0)))
    with limited(models, "prlimit", "--nofile=100:900", *one_processor) as server:
        assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (900, 900)
        assert ", 1 threads" in server.log()
