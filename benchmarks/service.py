"""The service's speed with 8 clients beside the library's, and its memory under mixed requests."""

import argparse
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import psutil
from tables import print_table

import fastcoref

N_CLIENTS, N_MIXED, N_ROUNDS = 8, 10_000, 5
MIXED = [
    ("?rewrite=true", b'{"text": "Mrs. Okafor repaired her bicycle."}', 200),
    ("?details=true", b'[{"text": "\\"I left,\\" said Ann."}, {"text": ""}]', 200),
    ("", b'{"text": ', 400),
    ("", b'{"text": 3}', 400),
    ("?model=other", b"{}", 400),
]


def post_all(port: int, requests: list[tuple[str, bytes, int]]) -> list[bytes]:
    def post(own: list[tuple[str, bytes, int]]) -> list[bytes]:
        connection, answers = HTTPConnection("127.0.0.1", port), []
        for query, body, status in own:
            connection.request("POST", f"/resolve{query}", body)
            answer = connection.getresponse()
            answers.append(answer.read())
            assert answer.status == status, answers[-1]
        return answers

    with ThreadPoolExecutor(N_CLIENTS) as clients:
        parts = list(clients.map(post, (requests[number::N_CLIENTS] for number in range(N_CLIENTS))))
    return [parts[number % N_CLIENTS][number // N_CLIENTS] for number in range(len(requests))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    texts = [
        own.text for own in fastcoref.read(parser.parse_args().data / "wikipedia/articles/part-00.jsonl.gz")
    ]
    resolver, command = fastcoref.load(), [sys.executable, "-m", "fastcoref", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            port, start = int(server.stderr.readline().rpartition(":")[2]), time.perf_counter()
            expected = [result.spans() for result in resolver.resolve_many(texts)]
            middle = time.perf_counter()
            answers = post_all(port, [("", json.dumps({"text": text}).encode(), 200) for text in texts])
            share = (middle - start) / (time.perf_counter() - middle)
            assert [json.loads(own)["clusters"] for own in answers] == json.loads(json.dumps(expected))
            sizes = []
            for _ in range(N_ROUNDS):
                post_all(port, MIXED * (N_MIXED // N_ROUNDS // len(MIXED)))
                processes = [psutil.Process(server.pid), *psutil.Process(server.pid).children()]
                sizes.append(str(sum(own.memory_info().rss for own in processes) >> 20))
        finally:
            server.terminate()
    header = f"% of the library's speed on one core | MB after each {N_MIXED // N_ROUNDS:,} mixed requests"
    print_table(f"{len(texts):,} articles, {N_CLIENTS} clients", header, [[share, ", ".join(sizes)]])


if __name__ == "__main__":
    main()
