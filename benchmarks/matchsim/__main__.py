"""`python -m benchmarks.matchsim`: play takes, film them, and look into both."""

import os

# One core for each run. Run several to use more.
for variable, value in {
    "LP_NUM_THREADS": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
}.items():
    os.environ.setdefault(variable, value)

import argparse
import json
from pathlib import Path

from benchmarks.matchsim import audit, hand, sheets, switches
from benchmarks.matchsim.film import film
from benchmarks.matchsim.games import play
from benchmarks.matchsim.take import Take
from benchmarks.matchsim.timeline import timeline


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="matchsim", description="Simulate and film table football or table rugby."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, about: str, *paths: str, switched: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about)
        for path in paths:
            sub.add_argument(path, type=Path)
        if switched:
            sub.add_argument(
                "switches",
                nargs="*",
                help=f"presets ({', '.join(switches.PRESETS)}), NAME, NAME=off or NAME=VALUE",
            )
        return sub

    command("fetch", "download the hand mesh with npm")
    match = command("play", "simulate a match and save the take", "take", switched=True)
    match.add_argument("--seed", type=int, default=1, help="fixes the table")
    match.add_argument("--passage", type=int, default=0, help="another match on the same table")
    match.add_argument("--seconds", type=float, default=75)
    match.add_argument("--game", choices=("football", "rugby"), default="football")
    match.add_argument("--side", type=int, choices=(7, 15), default=7, help="rugby: figures a side")
    match.add_argument(
        "--start",
        choices=("kick_off", "play", "loose"),
        default="kick_off",
        help="rugby: home kicks off, has the ball, or is to gather it",
    )
    shoot = command("film", "film a take", "take", "folder", switched=True)
    shoot.add_argument("--name", default="passage", help="should end in 'passage'")
    shoot.add_argument("--seconds", type=float, help="film only the beginning")
    shoot.add_argument(
        "--inputs", action="store_true", help="rugby: also give the referee what the players say"
    )
    command("audit", "check a take's labels, and its hands, by other means", "take", switched=True)
    command(
        "geometry",
        "measure where the ball and lines are in a clip against where they should be",
        "take",
        "clip",
    )
    command("timeline", "the truth of a clip beside the referee's calls.jsonl", "clip", "calls")
    sheet = command(
        "sheet",
        "twelve crops of a clip, with the true positions ringed on the first and last",
        "take",
        "clip",
        "image",
    )
    sheet.add_argument("start", type=float)
    sheet.add_argument("end", type=float)
    return parser


def _run(args: argparse.Namespace) -> None:
    happenings, look = switches.parse(getattr(args, "switches", []))
    match args.command:
        case "fetch":
            print(hand.fetch())
        case "play":
            play(args.game, args.seed, happenings, args.seconds, args.passage, args.side, args.start).save(
                args.take
            )
        case "film":
            film(Take.load(args.take), look, args.folder, args.name, args.seconds, args.inputs)
        case "audit":
            print(audit.report(Take.load(args.take), look))
        case "timeline":
            truth = json.loads(args.clip.with_suffix(".truth.json").read_text())
            print(timeline(truth, [json.loads(line) for line in args.calls.read_text().splitlines()]))
        case "geometry":
            print(sheets.geometry(Take.load(args.take), args.clip))
        case "sheet":
            sheets.sheet(Take.load(args.take), args.clip, args.image, args.start, args.end)


def main() -> None:
    parser = _parser()
    try:
        _run(parser.parse_args())
    except (ValueError, RuntimeError, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
