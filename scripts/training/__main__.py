"""Train the parser's adapter on the examples. Run again after an interruption, it goes on where it was."""

import argparse
import json
import signal
import time
from dataclasses import asdict, dataclass, field, fields
from itertools import islice
from pathlib import Path
from statistics import mean

import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

from blogagent.providers.embedded.parser import notation, reader
from scripts.training import check, examples, rows
from scripts.training.adapter import read_adapter, write_adapter
from scripts.training.network import Network

RATE = 1e-3
WARMUP = 20  # steps
COOLING = 0.6  # the share of the run, at its end, in which the rate falls to nothing


@dataclass
class Run:
    base: str
    seed: int
    steps: int = 0
    minutes: float = 0
    processor_minutes: float = 0
    # A resumed run reads the examples afresh, so each leg says how many there were from which step.
    legs: list[dict[str, int]] = field(default_factory=list)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, default=12_200, help=f"of {rows.ROW} tokens each")
    length.add_argument("--minutes", type=float, help="a time budget instead, with that of earlier legs")
    parser.add_argument("--base", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--checkpoint", type=Path, default=examples.ROOT / "build" / "parser.pt")
    parser.add_argument("--out", type=Path, default=reader.ADAPTER)
    parser.add_argument("--refine", action="store_true", help="go on from the shipped adapter and its steps")
    parser.add_argument("--no-compile", action="store_true", help="slower, but needs no C++ compiler")
    return parser.parse_args()


def main(given: argparse.Namespace) -> None:
    if faults := list(check.faults(examples.files())):
        raise SystemExit("\n".join(faults))
    torch.manual_seed(given.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    folder = Path(snapshot_download(given.base, allow_patterns=files))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    network = Network(folder).to(device)
    for layer in () if given.no_compile else network.layers:
        layer.compile(dynamic=False)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), weight_decay=0, fused=True)
    run, latest = resume(given, network, optimiser)
    chosen, held_out = rows.split()
    run.legs.append({"from_step": run.steps, "examples": len(chosen)})

    def losses(row: rows.Row) -> torch.Tensor:
        parts = (row.tokens, row.positions, row.owners, row.scored)
        return network(*(torch.tensor(part, device=device) for part in parts))

    stopping: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: stopping.append(number))
    began, used, recent = time.monotonic() - run.minutes * 60, time.process_time(), list[float]()
    for row in rows.rows(chosen, tokenizer, given.seed + run.steps, latest):
        done = run.minutes / given.minutes if given.minutes else run.steps / given.steps
        if done >= 1 or stopping:
            break
        warmed = (run.steps - run.legs[-1]["from_step"] + 1) / WARMUP
        optimiser.param_groups[0]["lr"] = RATE * min(1, warmed) * min(1, (1 - done) / COOLING)
        by_token = losses(row)
        latest |= row.by_example(by_token.tolist())
        loss = by_token.mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        recent.append(loss.item())
        run.steps, run.minutes = run.steps + 1, (time.monotonic() - began) / 60
        run.processor_minutes += (time.process_time() - used) / 60
        used = time.process_time()
        if run.steps % 25 == 0:
            speed = run.steps * rows.ROW / run.minutes / 60
            print(f"{done:.0%}, step {run.steps}, loss {mean(recent):.3f}, {speed:.0f} tokens/s", flush=True)
            recent.clear()
            save(given.checkpoint, run, latest, network, optimiser)
    save(given.checkpoint, run, latest, network, optimiser)
    if stopping:
        raise SystemExit(f"Stopped at step {run.steps}. The same command goes on from there.")
    write_adapter(network, given.out)
    names = sorted({call.name for example in chosen for turn in example.turns for call in turn.calls})
    facts = asdict(run) | {"calls": {name: notation.fingerprint(name) for name in names}}
    facts["sure_from"] = {"read": 0.5, "write": 0.7}  # until `calibrate` has measured them
    given.out.with_suffix(".json").write_text(json.dumps(facts, indent=2) + "\n")
    unseen = [losses(row).mean().item() for row in islice(rows.rows(held_out, tokenizer, 0, {}), 10)]
    print(f"Wrote {given.out}. Loss on held-out examples: {mean(unseen):.3f}.")


def resume(
    given: argparse.Namespace, network: Network, optimiser: torch.optim.Optimizer
) -> tuple[Run, rows.Losses]:
    if not given.checkpoint.exists():
        if not given.refine:
            return Run(given.base, given.seed), {}
        read_adapter(network, reader.ADAPTER)
        return Run(**{each.name: reader.training()[each.name] for each in fields(Run)}), {}
    saved = torch.load(given.checkpoint, map_location="cpu")
    run = Run(**saved["run"])
    if (run.base, run.seed) != (given.base, given.seed):
        raise SystemExit(f"{given.checkpoint} is of another base or seed. Delete it to start afresh.")
    network.load_state_dict(saved["network"])
    optimiser.load_state_dict(saved["optimiser"])
    print(f"Going on from step {run.steps} of {given.checkpoint}. Delete it to start afresh.", flush=True)
    return run, saved["losses"]


def save(
    path: Path, run: Run, latest: rows.Losses, network: Network, optimiser: torch.optim.Optimizer
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    state = {
        "run": asdict(run),
        "losses": latest,
        "network": network.state_dict(),
        "optimiser": optimiser.state_dict(),
    }
    torch.save(state, draft := path.with_suffix(".draft"))
    draft.replace(path)


if __name__ == "__main__":
    main(options())
