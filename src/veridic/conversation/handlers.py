"""What each kind of turn does. A handler says nothing itself: it gives replies, and lines that state no facts."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from veridic.conversation.context import Context, Whole, is_short
from veridic.conversation.following import Followed, Following
from veridic.conversation.routing import Route
from veridic.conversation.statements import Stated, Statement
from veridic.conversation.turns import Focus, Option, Pending, State, Triple
from veridic.conversation.words import joined, line, place_of
from veridic.facts.values import Kind
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply, Suggestion
from veridic.reasoning.requests import LONGEST_QUESTION, Request
from veridic.reasoning.worlds.choices import own_world
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Reason
from veridic.vm.syntax import thing

SHOWN_EXAMPLES = 3


class Host(Protocol):
    """The store, as far as the speaker may use it. Each method may raise `Forbidden` or `BadInput`."""

    @property
    def pipeline(self) -> Pipeline: ...

    @property
    def manifest(self) -> Manifest: ...

    @property
    def may_replace(self) -> bool: ...

    def ask(self, question: str, alone: bool) -> Reply:
        """One that stands `alone` may go to any world."""

    def run(self, program: str, question: str | None, world: str | None = None) -> Reply: ...

    def examples(self) -> list[str]: ...

    def teach(self, sentence: str) -> list[str]:
        """What now holds, in words."""

    def confirm(self, receipt: int, really: bool) -> list[str]:
        """The wordings that are learnt with it, or would be."""

    def feedback(self, given: Mapping[str, object]) -> None: ...

    def check_adding(self) -> None: ...

    def remember(self, fact: Triple, replaces: tuple[str, ...]) -> None: ...


class Handled(Struct, frozen=True):
    state: State
    before: str = ""
    reply: Reply | None = None
    after: str = ""
    failed: bool = False


class Handlers:
    def __init__(self, host: Host, state: State) -> None:
        """Options and what is pending last for one turn."""
        self.host, self.was, self.state = host, state, replace(state, options=(), pending=None)
        self.focus = state.focus

    def handle(self, route: Route) -> Handled:
        handler: Callable[[Route], Handled] = getattr(self, route.handler)
        return handler(route)

    def saying(self, key: str, failed: bool = False) -> Handled:
        return Handled(self.state, line(key), failed=failed)

    @cached_property
    def context(self) -> Context:
        return Context(self.state, self.host.pipeline, self.host.manifest)

    def small_talk(self, route: Route) -> Handled:
        return self.saying(route.form)

    def help(self, route: Route) -> Handled:
        examples = " ".join(f'"{each}"' for each in self.host.examples()[:SHOWN_EXAMPLES])
        return Handled(self.state, line("help"), after=line("such_as", examples) if examples else "")

    def question(self, route: Route) -> Handled:
        if route.form == "why":
            focus = self.focus if self.focus and self.focus.program else None
            return self.whole(Whole(focus.question, focus.program)) if focus else self.saying("nothing_before", True)
        return self.followed(Following(self.context).follow(route.text))

    def followed(self, followed: Followed) -> Handled:
        """Only what can mean one thing, and surely does, is answered."""
        wholes, is_sure = followed.wholes, followed.alone or not self.state.lost
        self.state = replace(followed.state, lost=True)
        if not wholes:
            return self.saying("unfollowed" if self.focus else "nothing_before", True)
        if len(wholes) == 1 and wholes[0].sure and is_sure:
            return self.whole(wholes[0], followed.alone)
        options = tuple(Option(self.told_apart(each, wholes), each.program) for each in wholes)
        return Handled(replace(self.state, options=options), line("which" if wholes[1:] else "whether"))

    def told_apart(self, whole: Whole, among: list[Whole]) -> str:
        """Questions about namesakes have the same words, so each is put as its reading."""
        if not whole.program or sum(each.text == whole.text for each in among) < 2:
            return whole.text
        offered = self.context.read(whole.text)[0].suggestions
        return next((each.reading for each in offered if each.program == whole.program), whole.text)

    def whole(self, whole: Whole, alone: bool = False) -> Handled:
        host = self.host
        return self.replied(host.run(whole.program, whole.text) if whole.program else host.ask(whole.text, alone))

    def replied(self, reply: Reply) -> Handled:
        focus = Focus((reply.question or "")[:LONGEST_QUESTION], reply.program or "", reply.receipt)
        focus = replace(focus, fetched=reply.fetched)
        options = tuple(Option(each.reading, each.program, True, own_world(each)) for each in offers(reply))
        state = replace(self.state, focus=focus, options=options, lost=False)
        if reply.reason is Reason.NOT_A_QUESTION:
            state = replace(state, focus=self.focus, lost=True)
        return Handled(state, reply=reply, after=invitation(reply, options), failed=not reply.answers)

    def clarification(self, route: Route) -> Handled:
        pending, options = self.was.pending, self.was.options
        if route.form == "no":
            return self.saying("dropped" if pending else "no")
        if route.form == "yes" and pending:
            return self.carried_out(pending)
        if route.form == "yes" and len(options) != 1:
            return Handled(replace(self.state, options=options), line("which" if options else "yes"))
        if not options:
            followed = Following(self.context).item(route.text)
            return self.followed(followed) if followed.wholes else self.saying("no_such_choice", True)
        if (at := 0 if route.form == "yes" else place_of(route.text, len(options))) is None:
            return Handled(replace(self.state, options=options), line("no_such_choice"), failed=True)
        return self.chosen(options[at])

    def chosen(self, option: Option) -> Handled:
        if not (option.suggested and self.focus):
            return self.whole(Whole(option.text, option.program))
        if option.world:
            return self.replied(self.host.run(option.program, self.focus.question, option.world))
        handled = self.whole(Whole(self.focus.question, option.program))
        receipt = (
            handled.reply.receipt if handled.reply and handled.reply.answers and not handled.reply.fetched else None
        )
        if receipt and (wordings := self.host.confirm(receipt, really=False)):
            state = replace(handled.state, pending=Pending(receipt=receipt))
            return replace(handled, state=state, after=line("ask_to_learn", joined(wordings)))
        return handled

    def carried_out(self, pending: Pending) -> Handled:
        if pending.fact:
            self.host.remember(pending.fact, pending.replaces)
            focus = Focus(joined(pending.fact[::2]), "", None, stated=True)
            self.state = replace(self.state, focus=focus, lists=(), lost=False)
        elif pending.receipt:
            self.host.confirm(pending.receipt, really=True)
        return self.saying("stored")

    def teaching(self, route: Route) -> Handled:
        """The question before it is asked again, if it was refused or is being corrected."""
        learnt = line("learnt", joined(self.host.teach(route.text)))
        focus = self.focus
        again = (
            focus and not focus.stated and is_short(focus.question) and (route.form == "restated" or not focus.program)
        )
        if focus and again and (whole := self.context.understood(focus.question)):
            return replace(self.whole(whole), before=learnt)
        return Handled(self.state, learnt)

    def statement(self, route: Route) -> Handled:
        """The thread is `lost` until the fact is stored: a pronoun could be about it, or about the last answer."""
        statement, self.state = Statement(route.text, self.host.pipeline), replace(self.state, lost=True)
        if stated := statement.fact():
            return self.offered(stated)
        return self.saying("namesakes" if statement.has_namesakes else "unread_fact", True)

    def offered(self, stated: Stated, replacing: bool = False) -> Handled:
        """Offers to store a fact, after giving what is recorded. A relation with one value a thing has it replaced."""
        self.host.check_adding()
        pipeline, relation = self.host.pipeline, stated.relation
        view, shown = pipeline.view, stated.shown(pipeline.view)
        new = joined(f"'{each}'" for each in stated.new(view))
        warning = line("new", new) if new else ""
        if isinstance(relation, str):
            state = replace(self.state, pending=Pending(stated.triple))
            return Handled(state, warning, after=line("ask_to_store", shown))
        own = [each for each in view.thing(stated.subject) if (relation.name, False) in view.roles(each)]
        program = thing(view.key(own[0])).hop(relation.name) if own else None
        reply = self.host.run(show(program), None) if program else None
        result = Request(pipeline, self.host.manifest, None, False).yielded(program) if program else None
        values = view.keys(result.values) if result else []
        replacing = bool(values) and (replacing or pipeline.lexicon.meanings[relation.name].is_single(relation))
        if stated.value in values:
            return Handled(self.state, reply=reply, after=line("known"))
        if relation.owner or (replacing and not self.host.may_replace):
            return Handled(self.state, reply=reply, after=line("in_a_table" if relation.owner else "cannot_replace"))
        state = replace(self.state, pending=Pending(stated.triple, tuple(values) * replacing))
        return Handled(state, warning, reply, line("ask_to_replace" if replacing else "ask_to_store", shown))

    def correction(self, route: Route) -> Handled:
        if route.form == "meant":
            return self.followed(Following(self.context).continued(route.text)) if self.focus else self.question(route)
        focus = self.focus
        if not focus or focus.stated or self.state.lost or not (focus.program or route.form == "answer"):
            return self.saying("nothing_before", True)
        if route.form == "right":
            self.host.feedback({"question": focus.question, "program": focus.program})
        elif route.form == "answer" and (stated := self.corrected_fact(focus, route.text)) and self.host.may_replace:
            return self.offered(stated, replacing=True)
        else:
            self.host.feedback(
                {"question": focus.question, "answers": [route.text] if route.form == "answer" else None}
            )
        return self.saying("noted")

    def corrected_fact(self, focus: Focus, value: str) -> Stated | None:
        """The fact with this value instead, where the last answer was one fact about a named thing."""
        pipeline, program = self.host.pipeline, parse(focus.program) if focus.program else None
        if not (program and program.op == "hop" and program.args[0].op == "thing"):
            return None
        relation = pipeline.view.relation(program.word)
        if not relation or relation.owner or relation.kind is Kind.BOOLEAN:
            return None
        given = Statement(value, pipeline).value(value, relation)
        return Stated(program.args[0].word, relation, given) if given else None


def invitation(reply: Reply, options: tuple[Option, ...]) -> str:
    """The words that bring in a refusal's options. One that has already asked what is meant needs none."""
    if not options or reply.reason is Reason.AMBIGUOUS_ENTITY or reply.text.endswith("?"):
        return ""
    return line("choose" if options[1:] else "whether")


def offers(reply: Reply) -> list[Suggestion]:
    """The suggestions to offer. For an unknown name, only those that name something else, so a yes can choose."""
    naming = [each for each in reply.suggestions if any(node.op == "thing" for node in parse(each.program).walk())]
    return naming if naming and reply.reason is Reason.UNKNOWN_ENTITY else reply.suggestions
