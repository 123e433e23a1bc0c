"""HyperQueue's local cluster runs the jobs that `trilude cluster` writes."""

import os
import re
import subprocess
import sys

import pytest
import tomllib

BUILD = "checkers tables build --pieces 4 --tables {}"
MATCH = "match gomoku --engine self --engine self --nodes 50 --games 8 --seed 3 --out {}"
# The times of moves differ from run to run, and so do the places where a record's lines break.
TIMING = re.compile(rb"C\[\d+ms|\n(?=;)")
# HyperQueue's server listens on every interface, so it gets a network that has only loopback.
ISOLATED = ["unshare", "--map-root-user", "--net", "--uts", "sh", "-ec"]
SET_UP = 'ip link set lo up; hostname localhost; exec "$@"'


def submit(text):
    from hyperqueue import Job, LocalCluster
    from hyperqueue.cluster import WorkerConfig
    from hyperqueue.ffi.protocol import ResourceRequest

    job, tasks = Job(), {}
    for task in tomllib.loads(text)["task"]:
        cores = ResourceRequest(cpus=task["request"][0]["resources"]["cpus"])
        deps = [tasks[number] for number in task["deps"]]
        tasks[task["id"]] = job.program(task["command"], deps=deps, resources=cores)
    with LocalCluster(os.path.abspath("server")) as cluster:
        for _ in range(2):
            cluster.start_worker(WorkerConfig(cores=1))
        client = cluster.client()
        client.wait_for_jobs([client.submit(job)])


@pytest.mark.parametrize(("command", "results"), [(BUILD, "checkers/*"), (MATCH, "games.sgf")])
def test_two_workers_give_the_result_of_one_machine(tmp_path, command, results):
    def run(*words, text=""):
        return subprocess.check_output(words, input=text, cwd=tmp_path, text=True, timeout=300)

    def files(folder):
        found = (tmp_path / folder).glob(results)
        return {file.name: TIMING.sub(b"", file.read_bytes()) for file in found}

    trilude = os.environ["TRILUDE"]
    job = run(trilude, "cluster", "--shards=3", "--", *command.format("spread").split())
    (tmp_path / "server").mkdir()
    run(*ISOLATED, SET_UP, "sh", sys.executable, __file__, text=job)
    run(trilude, *command.format("whole").split())
    assert files("whole")
    assert files("spread") == files("whole")


if __name__ == "__main__":
    submit(sys.stdin.read())
