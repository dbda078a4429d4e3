"""A certified bound of ours, with the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bordatheory.model.design import Design
from bordatheory.model.estimator import Estimator
from bordatheory.model.setting import Setting
from bordatheory.output.cells import to_data

Value = TypeVar("Value")

CERTIFICATE_VERSION = 1
CERTIFICATE_NAMES = {Estimator.BORDA: "plain", Estimator.CENTRED: "centred"}
ALL_TIE = "a constant β gives every item the same score, so no model has a gap"


@dataclass(frozen=True)
class Certified(Generic[Value]):
    """A value, the method that gave it and its certificate; or no value, and the reason."""

    value: Value | None = None
    method: str | None = None
    certificate: Mapping[str, Any] | None = None
    reason: str | None = None


def certificate(
    setting: Setting, design: Design, tolerance: int, method: str, **claim: Any
) -> dict[str, Any]:
    """As JSON data: what the bound is about, and then what it claims and its method's evidence."""
    sizes = {key: value for key, value in design.inputs.items() if value is not None}
    about = {
        "n": setting.n,
        "m": setting.m,
        "k": setting.k,
        "beta": setting.beta,
        **sizes,
        "tolerance": tolerance,
    }
    return {"version": CERTIFICATE_VERSION, "method": method, **to_data(about | claim)}
