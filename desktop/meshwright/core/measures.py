"""Sizes as people say them."""


def describe_size(metres: list[float], *, in_millimetres: bool = False) -> str:
    unit, per_metre = ("m", 1) if max(metres) >= 0.3 and not in_millimetres else ("mm", 1000)
    rounded = (round(side, 6) * per_metre for side in metres)
    return " × ".join(f"{float(f'{side:.3g}'):g}" for side in rounded) + f" {unit}"
