"""Rows in groups: a figure for each, the best of them, those within a limit, or two of them set against each other."""

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.reasoning.compiling import amounts, conditions, finishing, rankings, sets, shares, totals
from veridic.reasoning.compiling.keys import Months, every_key
from veridic.reasoning.compiling.state import ONE, Compilation, chain, everything_in, unfit
from veridic.reasoning.phrases import GROUP
from veridic.reasoning.readings import Part
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, MEMBERS, Node


def holder_of_groups(root: Part) -> Part | None:
    return next((part for part in root.walk() if any(branch.link.far == GROUP for branch in part.branches)), None)


class Groups:
    def __init__(self, c: Compilation, root: Part, holder: Part) -> None:
        self.c, self.root, self.holder = c, root, holder
        self.key = next(branch for branch in holder.branches if branch.link.far == GROUP)
        self.things, self.values, between = self.members(holder)
        if holder is not root and c.sets.get(holder) != self.things:
            raise unfit("That cannot be grouped in that way.")
        if root.phrase.word("divisor"):
            raise Refused(Reason.AMBIGUOUS_READING, "That ratio can be worked out for each row, but not for groups.")
        c.cross(self.key)
        self.steps = self.key.steps[between:] if holder is root else self.key.steps

    def members(self, holder: Part) -> tuple[Node, Node, int]:
        """The things whose values the root stands for; those values, for `members`; and how many steps lie between."""
        c, root = self.c, self.root
        branches = sets.narrowing(root)
        if holder is root and c.kind(root) is Kind.THING:
            return sets.denote(c, root), MEMBERS, 0
        c.visit(root)
        if len(branches) == 1 and branches[0].link.loose:
            c.cross(branches[0])
            return sets.denote(c, branches[0].part), sets.values_of(c, root, MEMBERS), 1
        if branches:
            things, step = sets.owners(c, branches)
            return things, c.along(MEMBERS, (step,), backwards=True), 1
        if not c.roles(root):
            raise unfit("That cannot be grouped in that way.")
        relation = c.roles(root)[0][0]
        table = c.view.relations[relation].owner
        return Node("all", word=table) if table else everything_in((relation, False)), MEMBERS.hop(relation), 1

    def among(self, option: Part) -> Node:
        """The members of one group."""
        if not self.steps:
            return self.things.then("intersect", sets.denote(self.c, option))
        branch = replace(self.key, steps=self.steps, part=option)
        return self.things.then("where", conditions.condition(self.c, IT, branch))

    def groups(self) -> Node:
        c, key = self.c, self.key.part
        if not key.options:
            keys = finishing.in_time(c, key, sets.denote(c, key, c.along(IT, self.steps)), self.things)
            if keys == IT:
                raise unfit("That cannot be grouped in that way.")
            return self.things.then("by", keys)
        c.visit(key)
        c.take(key, "or")
        each = [self.among(option) for option in key.options]
        c.presumed += [(self.values.with_node(MEMBERS, members), Reason.NO_SUCH_FACT) for members in each]
        keys = c.along(IT, self.steps)
        if amounts.is_quantity(key):
            return chain("union", each).then("by", finishing.to_precision_of(c, key, keys))
        options = chain("union", (sets.denote(c, option) for option in key.options))
        return chain("union", each).then("by", keys.then("intersect", options))

    def figure(self) -> Node:
        """What each group comes to, where a superlative is about the groups and not about their members."""
        root = replace(self.root, phrase=replace(self.root.phrase, extreme=""))
        if root.phrase.word("proportion") and not any(branch.link.claimed for branch in self.holder.branches):
            op = "count" if self.c.kind(root).is_term else "sum"
            self.c.spend(*(word for word in root.phrase.words if word.tag == "aggregate" and word.value == "sum"))
            return shares.share(
                self.c, self.root, self.values.then(op), self.values.with_node(MEMBERS, self.things).then(op)
            )
        if root.phrase.word("proportion"):
            part = shares.those_claimed(self.c, root, MEMBERS)
            return shares.share(self.c, self.root, part.then("count"), MEMBERS.then("count"))
        highest = self.is_highest()
        if amounts.is_age(self.c, root):
            raise unfit("The facts give dates of birth, and groups cannot be ranked by their ages.")
        if self.c.kind(root) is Kind.DATE and root.phrase.plural and root.phrase.word("most", "comparative"):
            return self.values.then("count")  # the most days
        if any(word.value == "best" for word in root.phrase.words) or self.c.kind(root) is Kind.DATE:
            return self.values.then("max" if highest else "min")
        if self.c.kind(root) is Kind.TEXT and not (root.phrase.plural or root.phrase.word("distinct", "aggregate")):
            raise unfit("Texts cannot be compared by size.")
        figure = finishing.finished(self.c, root, self.values, several=True)
        return figure if figure != self.values else totals.summed(self.c, root, figure, several=True)

    def is_highest(self) -> bool:
        if self.root.phrase.word("proportion"):
            self.c.take(self.root, *rankings.EXTREME_WORDS)
            return self.root.phrase.extreme == "high"
        return rankings.direction(self.c, self.root) != any(map(amounts.runs_backwards, sets.narrowing(self.root)))

    def with_empty_groups(self, value: Node) -> tuple[Node, Node]:
        """The groups, and their value. A customer with no orders is in no group of orders, and has the fewest."""
        c, key = self.c, self.key.part
        counted = c.kind(self.root).is_term and not (key.options or self.root.phrase.word("proportion"))
        if not (counted and self.steps and c.kind(key).is_term):
            return self.groups(), value
        members = c.along(IT, self.steps, backwards=True)
        members = members if self.things.op == "all" else members.then("intersect", self.things)
        keys = every_key(c, self.holder, replace(self.key, steps=self.steps), self.root)
        return (keys, value.with_node(MEMBERS, members)) if keys else (self.groups(), value)

    def against_groups(self, value: Node) -> Node:
        """A total that is "above average" is above the average of the totals."""
        total = self.values.then("sum")
        for node in value.walk() if total in value.walk() else ():
            if node.op in ("average", "median") and node.args[0].op == "objects":
                return value.with_node(node, self.groups().then("each", total).then(node.op))
        return value

    def answer(self) -> Node:
        c, root, key = self.c, self.root, self.key.part
        if not key.phrase.word("which", "wh", "how_many"):
            return self.table()
        if root.bounds and root.phrase.extreme:
            raise unfit("Groups can be ranked, or kept within a limit, and not both by one word.")
        if root.bounds:
            value = self.against_groups(conditions.within_bounds(c, self.values, root, None))
        elif root.phrase.extreme:
            value = self.figure()
        else:
            raise unfit("The question does not say what to work out for each.")
        plain = not (root.bounds or key.phrase.word("quantity"))
        if plain and (months := Months.of(c, key, self.steps, self.things)):
            best = rankings.best(c, key, self.things.then("by", months.key), self.is_highest(), value)
            return months.rows(self.things.then("where", months.key.then("=", best)))
        few = any(bound.test.op != ">" for bound in root.bounds) if root.bounds else not self.is_highest()
        groups, value = self.with_empty_groups(value) if few else (self.groups(), value)
        if not root.bounds and c.kind(root) is Kind.TEXT:
            several = groups.then("where", value.then(">", ONE))
            c.presumed.append((several, Reason.NO_SUCH_FACT))  # else the cells hold amounts, or lists
        found = groups.then("where", value) if root.bounds else rankings.best(c, key, groups, self.is_highest(), value)
        finishing.check_named(c, key, counted=bool(key.phrase.word("how_many", "aggregate")))
        counts = [
            word
            for word in key.phrase.words
            if word.tag in ("how_many", "aggregate") and word.value in ("", "count", "sum")
        ]
        if any(word.value == "sum" for word in counts) and c.kind(key) is Kind.NUMBER and not c.is_code(key):
            raise unfit("The question does not say what to rank them by.")
        c.spend(*counts)
        return found.then("count") if counts else as_they_were_named(c, key, found)

    def table(self) -> Node:
        c, root = self.c, self.root
        if root.phrase.word("proportion"):
            return self.groups().then("rows", IT, self.figure())
        if (not root.phrase.word("aggregate", "how_many", "how_much") and not root.phrase.extreme) or root.bounds:
            raise Refused(Reason.AMBIGUOUS_READING, "Say what to work out for each: a total, an average, or how many.")
        words = [word for word in root.phrase.words if word.tag == "aggregate" and word.value in ("average", "median")]
        summed = any(word.tag == "aggregate" and word.value == "sum" for word in root.phrase.words)
        counted = any(word.tag in ("aggregate", "how_many") and word not in words for word in root.phrase.words)
        if words and c.kind(root).is_term and not (root.phrase.plural or counted):
            raise unfit("Only numbers have an average.")
        if words and (c.kind(root).is_term or c.is_code(root) or summed):  # "the average number of orders per customer"
            if summed and c.kind(root).is_term:
                raise unfit("Only numbers have a sum.")
            c.spend(*(word for word in root.phrase.words if word.tag in ("aggregate", "how_many", "how_much")))
            groups, figure = self.with_empty_groups(self.values.then("sum" if summed else "count"))
            return groups.then("each", figure).then(words[0].value)
        if words and self.is_per_thing():
            raise Refused(
                Reason.AMBIGUOUS_READING, "Say 'for each' for a table of averages, or 'average total' for one figure."
            )
        if root.phrase.extreme and any(
            each.part.phrase.bare and each.part.uses for each in sets.narrowing(self.holder)
        ):
            raise unfit("Within each group its rows can be ranked, and not groups of them.")
        if self.wants_rows():
            finishing.check_named(c, self.holder, counted=False)
            finishing.check_named(c, self.key.part, counted=False)
            best = rankings.best(c, root, MEMBERS, self.is_highest(), self.values.with_node(MEMBERS, IT))
            return self.groups().then("rows", IT, best)
        if root.phrase.word("quantity", "nth"):
            raise unfit("Each group can have one figure, and not several.")
        finishing.check_named(c, self.key.part, counted=False)
        value = finishing.finished(c, root, self.values, several=True)
        figures = [value.then("sum") if value == self.values else value, *finishing.beside(c, self.holder, MEMBERS)]
        return self.rows(*figures)

    def rows(self, *figures: Node) -> Node:
        """Each group's key and figures."""
        if months := Months.of(self.c, self.key.part, self.steps, self.things):
            return months.rows(self.things, *figures)
        return self.groups().then("rows", IT, *figures)

    def wants_rows(self) -> bool:
        """The oldest clerk in each office is someone, and the highest salary there an amount."""
        root, rows = self.root.phrase, self.holder.phrase
        worked = self.c.question.all("aggregate") or root.word("aggregate", "how", "how_many", "how_much", "wh")
        if self.holder is self.root or worked or not root.extreme:
            return False
        named = any(noun.tag == "column" and noun.value.form != "past" for noun in root.nouns)
        ends = {noun.end for noun in root.nouns}
        before_rows = any(noun.start in ends and not named for noun in rows.nouns if noun.end)
        return bool(rows.word("which", "wh") or before_rows or (root.word("in_time") and not named))

    def is_per_thing(self) -> bool:
        """ "The average sales per store" may be one figure for all stores, or one for each."""
        c, key = self.c, self.key.part
        rate = any(
            mark.tag == "per" and "prep" not in c.question.marks[mark.start] and mark.end - mark.start == 1
            for mark in self.key.link.marks
        )
        adds = c.kind(self.root) is Kind.NUMBER and c.lexicon.meanings[c.roles(self.root)[0][0]].has("adds")
        return rate and adds and (c.kind(key) is not Kind.TEXT or c.lexicon.columns.identifies(c.roles(key)[0][0]))

    def comparison(self) -> Node:
        c, key = self.c, self.key.part
        if len(key.options) != 2:
            raise unfit("Only two can be compared.")
        c.visit(key)
        c.take(self.root, "than")
        first, second = (self.figure().with_node(MEMBERS, self.among(option)) for option in key.options)
        return first.then(">" if self.is_highest() else "<", second)


def as_they_were_named(c: Compilation, choice: Part, chosen: Node) -> Node:
    """Of rows that the question gives by their codes, the answer is the code and not the name."""
    rows = [(each.things[0], each.phrase.name) for each in choice.options if each.things and each.phrase.name]
    table = c.view.tables.get(c.view.table_of(rows[0][0])) if rows else None
    coded = all(c.view.key(row).rpartition("#")[2] == c.words(name) != c.view.name(row) for row, name in rows)
    introduced = any(part.phrase.nouns for part in choice.walk())  # "customer 2 or customer 5" have names
    return chosen.hop(table.key) if table and table.key and coded and not introduced else chosen


def most_common(c: Compilation, root: Part) -> Node:
    c.take(root, "most_common")
    c.visit(root)
    if sets.narrowing(root):
        things, step = sets.owners(c, sets.narrowing(root))
        key = c.along(IT, (step,), backwards=True)
        if c.view.relations[step.start[0]].target and not c.fans_out(step.path):
            raise unfit("Each has only one of those, so there is nothing to count.")
    elif c.roles(root) and c.roles(root)[0][1]:
        things, key = everything_in((c.roles(root)[0][0], False)), IT.hop(c.roles(root)[0][0])
    else:
        raise unfit("Only the values of a relation can be the most common.")
    finishing.check_named(c, root, counted=False)
    groups = things.then("by", finishing.in_time(c, root, key, things))
    return rankings.best(c, root, groups, root.phrase.extreme == "high", MEMBERS.then("count"))
