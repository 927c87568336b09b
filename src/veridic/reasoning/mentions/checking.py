"""Questions that want yes or no, and those that set one thing against another."""

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.mentions.casts import Cast, Stage
from veridic.reasoning.mentions.fitting import are_alike
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, GROUPING, LIMIT, VALUE, Piece, Unreadable, implied
from veridic.reasoning.mentions.ranges import alternatives
from veridic.reasoning.phrases import Test, merged


def claim(stage: Stage, measure: Piece | None = None) -> Cast:
    """Is X a Y? With nothing named to say it of: is there any? `measure` picks the subject out by a superlative."""
    m, choice = stage.m, stage.choice()
    if stage.found("next_to"):
        raise Unreadable
    if choice and not (stage.found("there", "all") or (m.quantities(choice) and stage.found("a"))):
        return Cast(stage.take(choice), measure)
    if figure := next(
        (each for each in stage.pieces if each.word("aggregate") or (each.kind == CLASS and each.is_fixed)), None
    ):
        return Cast(stage.worked(with_its_limit(stage, figure)), whether=True)
    stage.worked(None)
    if not measure and (amount := limited_at_the_end(stage)):
        stage.pieces.append(claimed := with_its_limit(stage, amount))
        return Cast(claims=(claimed,), whether=True)
    universal, tokens = m.lexicon.language.sets["universal"], m.question.tokens
    everyone = [mark for mark in m.question.all("someone") if tokens[mark.start].word in universal]
    every = stage.found("all") or everyone
    if every and not measure and not m.is_free(stage.pieces[-1]) and len(stage.pieces) > 1:
        stage.words.append(replace(every[0], tag="every", value=""))
        return Cast(claims=(stage.pieces[-1],), whether=True)
    if everyone:
        raise Unreadable
    after = [piece for piece in stage.pieces if measure and piece.start >= measure.end]
    subject = (
        after[0] if after else next((each for each in stage.pieces if each.kind == VALUE and m.classes(each)), None)
    )
    claims = tuple(piece for piece in stage.pieces if subject and piece.start > subject.start)
    claims = claims or tuple(
        piece for piece in stage.pieces if subject and not measure and piece.is_fixed and piece is not subject
    )
    if claims and not stage.found("there"):
        return Cast(measure=measure, claims=claims, whether=True)
    listed = len(stage.pieces) == 1 and subject and stage.found("filler", "the_data", "we")
    some = listed or stage.found("there", "a", "ever") or any(mark.tag == "neutral" for mark in stage.words)
    plain = len(stage.pieces) > 1 and all(m.is_spelt(piece) or not piece.phrase.tests for piece in stage.pieces)
    limited = tuple(piece for piece in stage.pieces[-1:] if piece.phrase.tests and len(stage.pieces) > 1)
    if limited and not (some or plain or measure or stage.found("all")):
        return Cast(claims=limited, whether=True)
    if stage.found("all") or measure or not (some or plain):
        raise Unreadable
    return Cast(whether=True)


def limited_at_the_end(stage: Stage) -> Piece | None:
    """The amount in "was the bill in June over 100"."""
    if len(stage.pieces) < 3 or not stage.pieces[0].word("be") or stage.found("there", "a", "all"):
        return None
    m, limit = stage.m, stage.pieces[-1]
    amounts = (each for each in stage.free() if m.is_noun(each) and m.is_number(each))
    return next(amounts, None) if limit.kind == LIMIT and limit.phrase.tests and limit.has_only() else None


def with_its_limit(stage: Stage, figure: Piece) -> Piece:
    """Is the average rent in Oslo over 900?"""
    stage.take(figure)
    if figure.phrase.tests:
        return figure
    limit = stage.take(
        next((piece for piece in stage.pieces[::-1] if piece.kind == LIMIT and piece.phrase.tests), None)
    )
    phrase = limit and merged(figure.phrase, limit.phrase)
    if not (limit and phrase):
        raise Unreadable
    return replace(figure, phrase=phrase).led(*limit.lead)


def difference(stage: Stage) -> Cast:
    """The difference in salary between Ada and Bob."""
    pair = stage.take(next((piece for piece in stage.pieces if len(piece.phrase.options) == 2), None))
    measure = stage.take(stage.focus())
    if not (pair and measure):
        raise Unreadable
    stage.words += stage.found("difference")
    return Cast(
        key=pair.passing("between"), measure=stage.worked(measure.led(implied("comparative", "high"))), whether=True
    )


def comparison(stage: Stage, rival: Piece) -> Cast:
    """Are A heavier than B? How many more A than B? Which are heavier than B?"""
    m, measure = stage.m, compared(stage)
    if measure is rival or stage.only(*GROUPING):
        raise Unreadable
    twin = next(
        (piece for piece in stage.pieces if piece is not rival and piece.is_fixed and are_alike(m, piece, rival)), None
    )
    how = measure.word("how_many", "how_much")
    stage.take(rival)
    if not (twin and (stage.whether or how)):
        return beyond(stage, measure, rival)
    key = alternatives(twin, rival.without("prep").led(implied("or")), m)
    if not key:
        raise Unreadable
    stage.take(twin)
    stage.take(measure)
    stage.words += [
        *stage.found("than"),
        *rival.words("prep"),
        *[Mark("difference", k.start, k.end, "signed") for k in filter(None, [how])],
    ]
    return Cast(key=key, measure=stage.worked(measure.without("how_many", "how_much")), whether=True)


def compared(stage: Stage) -> Piece:
    """In "is the average delay higher at A", the comparative stands apart from its noun."""
    m, measure = stage.m, stage.only("comparative", "sooner")
    if not measure:
        raise Unreadable
    amounts = (each for each in stage.free() if each.phrase.nouns and (m.is_ordered(each) or each.word("aggregate")))
    if measure.is_unnamed and (amount := next(amounts, None)):
        stage.take(measure)
        return stage.change(amount, amount.led(*measure.lead))
    return measure


def beyond(stage: Stage, measure: Piece, rival: Piece) -> Cast:
    """The rows that have more of something than another row has, or than they have of something else."""
    degree = measure.word("comparative", "sooner")
    if measure.kind != COLUMN or stage.whether or measure.word("aggregate") or not degree:
        raise Unreadable
    if rival.kind == COLUMN and all(map(stage.m.is_numeral, rival.phrase.nouns)):  # more in 2020 than in 2010
        shared = (noun for noun in measure.phrase.nouns if not stage.m.is_numeral(noun))
        columns = stage.m.columns(replace(rival, phrase=replace(rival.phrase, nouns=(*rival.phrase.nouns, *shared))))
        narrowed = [
            replace(
                noun,
                value=replace(
                    noun.value, entries=tuple(each for each in noun.value.entries if each.path[0][0] in columns)
                ),
            )
            for noun in rival.phrase.nouns
        ]
        rival = replace(rival, phrase=replace(rival.phrase, nouns=tuple(narrowed)))
    test = Test(
        ">" if degree.value == "high" else "<",
        rival.phrase.saying(*rival.words("prep")),
        (degree, *stage.found("than")),
    )
    stage.change(measure, replace(measure.dropping(degree), phrase=measure.phrase.tested(test)))
    return Cast(stage.worked(stage.take(stage.focus())))
