"""What `bound` and `risk` print."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from exactwidth.learning.bounds import BoundValue, Setting, decimals, shown
from exactwidth.learning.formulas import NAMES, Values, formula
from exactwidth.report.console import print_json, show
from exactwidth.report.decimals import decimal_text
from exactwidth.report.terminal.learning.layout import value_json, wrapped
from finite_spaces.api.numbers import counted, exact
from proofs_check.notation import to_plain

_CONVENTIONS = {
    "infinite": "Classifiers may leave a class empty.",
    "diameter": "Classifiers may leave a class empty, at the diameter's distance.",
    "forbid": "Classifiers use every class.",
}


def fraction_text(value: Fraction) -> str:
    """Python refuses to print an integer of more than 4,300 digits, but not a Decimal."""
    top, bottom = (format(Decimal(part), "f") for part in value.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def emit_catalogue(as_json: bool) -> None:
    formulas = [formula(name) for name in NAMES]
    if as_json:
        details = {
            each.name: {"source": each.source, "parameters": each.parameters, "formula": to_plain(each.body)}
            for each in formulas
        }
        print_json({"bounds": details})
        return
    for source in dict.fromkeys(each.source for each in formulas):
        show(source, *(f"  {f.name:30}{' '.join(f.parameters)}" for f in formulas if f.source == source))


def emit_value(setting: Setting, value: BoundValue, as_json: bool) -> None:
    if as_json:
        print_json({**value_json(value), **_setting_json(setting, setting.values)})
        return
    name, lower, upper = setting.formula.name, decimal_text(value.lower), decimal_text(value.upper)
    show(*([f"{name} = {upper}"] if lower == upper else [f"{name} ≤ {upper}", f"{' ' * len(name)} ≥ {lower}"]))
    if value.vacuous:
        show("  vacuous: no error exceeds 1. For the sample size that it needs, use --below 1")
    show(*_setting_lines(setting, setting.values))


def emit_least_m(setting: Setting, least: int, below: str, as_json: bool) -> None:
    values = {name: value for name, value in setting.values.items() if name != "m"}
    if as_json:
        print_json({"least_m": least, "below": below, **_setting_json(setting, values)})
        return
    show(f"m = {least} is the least sample size at which {setting.formula.name} is below {below}")
    show(*_setting_lines(setting, values))
    if setting.formula.name.startswith("combination"):
        show(*wrapped(f"This holds N fixed, so each N must cover its class on {2 * least} points."))


def _setting_json(setting: Setting, values: Values) -> dict[str, object]:
    found: dict[str, object] = {
        "name": setting.formula.name,
        "source": setting.formula.source,
        "formula": _formula_text(setting),
        "parameters": {name: shown(value) for name, value in values.items()},
    }
    if setting.cover is not None:
        found["cover"] = dict(zip(("lower", "upper"), setting.cover, strict=True))
    return found


def _formula_text(setting: Setting) -> str:
    return ("error + " if setting.formula.kind == "agnostic" else "") + to_plain(setting.formula.body)


def _setting_lines(setting: Setting, values: Values) -> list[str]:
    found = setting.formula
    if found.kind == "agnostic":
        values = {**values, "error": values.get("error", 0)}
    given = ", ".join(f"{name}={shown(value)}" for name, value in values.items())
    lines = [*wrapped(f"{found.source}:"), *wrapped(_formula_text(setting)), *wrapped(f"at {given}")]
    if found.radius is not None:
        radius = (
            f"{'alpha' if 'alpha' in values else 'gamma'}{'' if found.is_about_a_space else '[i]'}/{1 / found.radius}"
        )
        whose = "N covers the space" if found.is_about_a_space else "N[i] covers the i-th class on 2m points"
        lines += wrapped(f"where {whose} at radius {radius}")
    if setting.cover is not None and setting.cover[0] < setting.cover[1]:
        lines += wrapped(
            f"Time ran out with N between {setting.cover[0]} and {setting.cover[1]}. The upper end gives a valid "
            "bound; a longer --timeout may give a smaller one."
        )
    return lines


@dataclass(frozen=True)
class RiskReport:
    """The question that `risk` was asked, as it was typed."""

    m: int
    gamma: str | None
    epsilon: str | None
    bound: str | None
    delta: str | None
    empty_classes: str

    def emit(self, chance: Fraction, as_json: bool) -> None:
        text, (low, high) = fraction_text(chance), decimals(chance, 6)
        if as_json:
            print_json({"probability": text, "lower": decimal_text(low), "upper": decimal_text(high), **vars(self)})
            return
        about = decimal_text(low).replace("e", "…e") if "e" in decimal_text(low) else decimal_text(low) + "…"
        about = decimal_text(low) if low == high else about
        show(f"probability {text}" + f" = {about}" * (text != about) if len(text) <= 48 else f"probability {about}")
        width = "some γ" if self.gamma is None else f"γ = {self.gamma}"
        if self.bound is None:
            event = f"with no width error at {width} and a true error of at least {self.epsilon}"
        else:
            event = f"whose true error is above {self.bound}, at {width}"
        sample = f"a sample of {counted(self.m, 'example')}"
        show(*wrapped(f"that {sample} admits a classifier {event}. {_CONVENTIONS[self.empty_classes]}"))
        if self.delta is not None:
            show(*wrapped(self._against_delta(chance)))
        if len(text) > 48:
            show(f"  The exact fraction has {len(text):,} characters; --json gives it.")

    def _against_delta(self, chance: Fraction) -> str:
        delta = exact(self.delta)
        if chance > delta:
            return f"This is more than δ = {self.delta}, so the bound fails here."
        if not chance:
            return f"The bound allows δ = {self.delta}, and no sample of this size breaks it."
        return (
            f"The bound allows δ = {self.delta}, which is {decimal_text(decimals(delta / chance, 3)[0])} times as much."
        )

    def emit_stopped(self, reason: str, as_json: bool) -> None:
        if as_json:
            print_json({"probability": None, "stopped": reason, **vars(self)})
        else:
            show(f"unknown: {reason}", "  Give a longer --timeout, a smaller --m, or fewer rows in the distribution.")
