"""Plays at random through `scn pipe`, and prints what each of its seats is told.

Its arguments are those of `scn pipe`:  python3 pipe_client.py thief --as Empire
"""

import json
import random
import subprocess
import sys
from typing import Any

game = subprocess.Popen(
    ["scn", "pipe", *sys.argv[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
)
assert game.stdin and game.stdout
requests, replies = game.stdin, game.stdout
scenes: dict[str, Any] = {}


def receive() -> Any:
    line = json.loads(replies.readline() or sys.exit("scn has stopped"))
    if line["type"] == "update":
        scenes[line["to"]] = line["scene"]
        for entry in line.get("log", {}).get("lines", []):
            print(f"[{line['to']}] {entry['text']}")
    return line


def request(**fields: object) -> None:
    """Sends one request, and takes in the updates that come before its reply."""
    print(json.dumps(fields), file=requests, flush=True)
    while (line := receive())["type"] == "update":
        pass
    if line["type"] == "refused":
        sys.exit(line["reason"])


hello = receive()
if hello["version"] != 1:
    sys.exit("this client speaks version 1")
for _ in hello["seats"]:
    receive()

chooser = random.Random(1)
while asked := [seat for seat, scene in scenes.items() if scene["view"]["decision"]]:
    scene = scenes[asked[0]]
    option = chooser.choice(scene["view"]["decision"]["options"])
    request(seat=asked[0], do="choose", ticket=scene["ticket"], choice=option["choice"])

print(json.dumps(scenes[hello["seats"][0]]["result"]))
requests.close()
sys.exit(game.wait())
