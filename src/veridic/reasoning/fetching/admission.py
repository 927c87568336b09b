"""The admission check: what becomes of the claims that sources make for one want. It reads, and changes nothing."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from veridic.reasoning.fetching.agreement import Value, agree, same, within
from veridic.sources.claims import Claim
from veridic.sources.findings import Testimony, Verdict
from veridic.sources.specs import SourceSpec

SHOWN = 4


class Offer(Struct, frozen=True):
    """A claim, with all that the world has to say of it."""

    claim: Claim
    subject: str
    object: Value
    """A thing's first name is its key in the store."""
    far: Value
    """The end of it that the want does not fix."""
    own: list[Value]
    """What the user's own facts give its subject."""
    held: bool
    """The store has it already."""
    objection: str | None
    """Why it is ill-typed."""


Offers = Mapping[SourceSpec, Sequence[Offer]]


class Decision(Struct, frozen=True):
    testimonies: list[Testimony]
    standing: Sequence[Offer] = ()
    """The whole list that may be spoken."""
    accepted: list[tuple[SourceSpec, Offer]] = []
    disputed: bool = False


def says(name: str, offers: Sequence[Offer]) -> str:
    return f"{name} says {', '.join(str(each.far) for each in offers[:SHOWN])}" + " and more" * (len(offers) > SHOWN)


def ends(offers: Sequence[Offer]) -> list[Value]:
    return [each.far for each in offers]


def admit(offers: Offers, single: bool) -> Decision:
    """`single` says that the want has room for one value. No decision depends on the order of the sources."""
    testimonies: list[Testimony] = []

    def rule(spec: SourceSpec, some: Sequence[Offer], verdict: Verdict, cause: str = "") -> None:
        testimonies.extend([Testimony(spec.name, tuple(each.claim for each in some), verdict, cause)] * bool(some))

    left = {spec: rest for spec, own in offers.items() if (rest := sifted(spec, own, rule))}
    trusted = [spec for spec in left if spec.trusted]
    backed = trusted or [one for one in left if any(backs(other, one, left) for other in left)]
    first = max(backed, key=lambda spec: sum(len(each.far.text) for each in left[spec]), default=None)
    whole = left[first] if first else []
    rivals = any(not agree(ends(left[spec]), ends(whole)) for spec in backed)
    disputed = rivals or (single and not all(same(each.far, whole[0].far) for each in whole))
    whole = sorted(whole, key=lambda each: -len(each.far.text))[:1] if single else whole
    fresh = [(first, each) for each in whole if first and not (disputed or each.held)]
    for spec, own in left.items():
        if disputed and spec in backed:
            rule(spec, own, Verdict.CONTRADICTION, "; ".join(says(each.name, left[each]) for each in backed))
        elif disputed or not first:
            rule(spec, own, Verdict.LATENT, "no independent source agrees")
        elif not agree(ends(own), ends(whole)):
            rule(spec, own, Verdict.CONTRADICTION, says(first.name, whole))
        else:
            new = {each.claim for _, each in fresh if spec is first}
            rule(spec, [each for each in own if each.claim in new], Verdict.ACCEPTED)
            rule(spec, [each for each in own if each.claim not in new], Verdict.DUPLICATE)
    return Decision(testimonies, () if disputed else whole, fresh, disputed)


def backs(one: SourceSpec, other: SourceSpec, offers: Offers) -> bool:
    return one.is_independent_of(other) and agree(ends(offers[one]), ends(offers[other]))


def sifted(
    spec: SourceSpec, offers: Sequence[Offer], rule: Callable[[SourceSpec, Sequence[Offer], Verdict, str], None]
) -> list[Offer]:
    """Without those that the user's facts overrule. One that is ill-typed spoils the list."""
    if cause := next((each.objection for each in offers if each.objection), None):
        rule(spec, offers, Verdict.ILL_TYPED, cause)
        return []
    overruled = [each for each in offers if each.own and not within([each.object], each.own)]
    if overruled:
        rule(spec, overruled, Verdict.CONTRADICTION, f"your facts say {', '.join(map(str, overruled[0].own[:SHOWN]))}")
    return [each for each in offers if not each.own or within([each.object], each.own)]
