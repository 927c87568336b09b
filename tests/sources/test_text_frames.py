"""What the frames read, and what they must not. The texts are model-written, about people and things made up."""

import random
import re
from collections import defaultdict

import pytest

from veridic.sources.text.grammar import LANGUAGES
from veridic.sources.text.indexing import plain_grammar
from veridic.sources.text.markdown import marked_up
from veridic.sources.text.pages import plain
from veridic.sources.text.properties import property_of
from veridic.sources.text.reading import read
from veridic.sources.text.slots import SHAPES

GRAMMARS = [plain_grammar(code) for code in LANGUAGES]
SHORT = {
    "born": "date of birth",
    "died": "date of death",
    "born in": "place of birth",
    "died in": "place of death",
    "about": "approximate date of birth",
    "is": "instance of",
    "in": "located in the administrative territorial entity",
    "citizen": "country of citizenship",
    "from": "country of origin",
    "out": "publication date",
    "seat": "headquarters location",
    "ceo": "chief executive officer",
}


def facts_of(documents):
    """By subject and label, the values joined by "|". A property that is withheld is left out."""
    found = defaultdict(list)
    for subject in (subject for document in documents for subject in read(document, GRAMMARS)):
        for fact in subject.facts:
            found[subject.key, fact.label].append(fact.value)
    return {key: "|".join(dict.fromkeys(values)) for key, values in found.items() if all(values)}


def facts(text, title="notes"):
    return facts_of(plain(text, title, GRAMMARS, entry=False))


def wanted(subject, spelled):
    pairs = (pair.split(" = ") for pair in spelled.split("; ") if pair)
    return {(subject, SHORT.get(label, label)): value for label, value in pairs}


def cases(table):
    return [block.strip().split("\n") for block in table.strip().split("\n\n")]


OPENINGS = """
Ada Park
Adaline Rose Park( 3 May 1880 – June 4, 1950) was an American film director, writer, and actress. She died in Reno.
born = 1880-05-03; died = 1950-06-04; citizen = United States; is = human; died in = Reno; \
occupation = film director|writer|actor

Ivo Maric (boxer)
Ivo Marić (Serbian: Иво Марић; born 1 March 1970 in Niš, Serbia) is a retired German-born Austrian boxer.
born = 1970-03-01; born in = Niš, Serbia; citizen = Austria; is = human

Tom Vale
Vale was born to Peter Vale and Mary Roth in a poor part of town. Born in Leeds in 1901, he died on 2 May 1960.
father = Peter Vale; mother = Mary Roth; born in = Leeds; born = 1901; died = 1960-05-02

Lia Sand
Amelia Sandberg, better known as Lia Sand (c. 1760 – 3 June 1820), was a Swedish-Finnish painter.
about = 1760; died = 1820-06-03; is = human; occupation = painter

Night Is Long (1962 film)
Night Is Long is a 1962 French-Italian drama film written and directed by Ida Roth and Luc de Vane, starring Al Fox.
from = France|Italy; is = film; out = 1962; director = Ida Roth|Luc de Vane; screenwriter = Ida Roth|Luc de Vane

Ember
Ember is a film directed by Ida Roth and written by Roth and Al Fox.
is = film; director = Ida Roth; screenwriter = Ida Roth|Al Fox

Salt Road
Salt Road is the second novel by Irish writer Nora Keel, published in May 1999 by Quay Books.
is = novel; author = Nora Keel; out = 1999-05; publisher = Quay Books

Low Tide (song)
"Low Tide" is a song by the American rock band Harbour Lights. It was released on 2 April 2004.
is = song; performer = Harbour Lights; out = 2004-04-02

Elmby, Ohio
Elmby is a village in Knox County, Ohio, United States. The population was 1,716 at the 2010 census.
is = village; country = United States; in = Knox County, Ohio, United States; population = 1716

Acme
Acme Inc. is a Danish software company based in Aarhus. The company was founded in 1999 by Ada Park and Bob Hale.
is = company; country = Denmark; seat = Aarhus; inception = 1999; founded by = Ada Park|Bob Hale

Léa Morvan
Léa Morvan, née le 1er août 1902 à Brest (Finistère) et morte le 3 mars 1980 à Paris, est une actrice et autrice belge.
born = 1902-08-01; born in = Brest, Finistère; died = 1980-03-03; died in = Paris; citizen = Belgique; is = human; \
occupation = actrice|autrice

Paul Riou
Paul Riou (Nantes, 2 mai 1801 - Lyon, 1870) est un peintre français d'origine italienne. Il est le fils de Jean Riou.
born = 1801-05-02; born in = Nantes; died = 1870; died in = Lyon; citizen = France; is = human; occupation = peintre; \
father = Jean Riou

La Nuit est longue
La Nuit est longue est un film dramatique français réalisé par Ida Roth et Luc de Vane, sorti en 1962.
from = France; is = film; director = Ida Roth|Luc de Vane; out = 1962

Le Sel
Le Sel est un roman d'Anne Keel paru le 3 mai 1999.
is = novel; author = Anne Keel; out = 1999-05-03

Ormeval
Ormeval est une commune française située dans le département du Jura, en France. Elle compte 1 716 habitants.
is = commune; country = France; in = Jura, France; population = 1716

Lumo
Lumo est une entreprise suisse fondée en 1999 par Léa Morvan. Son siège social est situé à Genève.
is = company; country = Suisse; inception = 1999; founded by = Léa Morvan; seat = Genève

Quay Books
Quay Books is a firm based in Hull. It was founded in 1972 by Ada Park and Al Fox. Since 2015 it has been owned by Acme.
is = firm; seat = Hull; inception = 1972; founded by = Ada Park|Al Fox; owned by = Acme

Tom Vale
Tom Vale was a publisher. He married Kim Roth in 1985. He died on 4 April 2020 in Hull.
is = human; occupation = publisher; spouse = Kim Roth; died = 2020-04-04; died in = Hull

Ada Park
Ada Park married Al Fox in 1784, and died at Bath on 9 June 1829.
spouse = Al Fox; died in = Bath; died = 1829-06-09

Al Fox
Al Fox was an engraver. He was apprenticed in London, and died at Hull on 3 May 1871.
is = human; occupation = engraver; died in = Hull; died = 1871-05-03

Elmby
Elmby is a town in England, with a population of 7,310.
is = town; country = England; population = 7310

Elm Library
The Elm Library is a library. Designed by Ida Roth, it opened in 1999.
is = library; architect = Ida Roth; date of official opening = 1999

Salt Road
Salt Road is a novel. It was published by Quay Books in 1999.
is = novel; publisher = Quay Books; out = 1999

Tour Orme
La Tour Orme est une tour. Conçue par Ida Roth, elle a ouvert en 1999.
is = tower; architect = Ida Roth; date of official opening = 1999

Ormeval
Ormeval est un village en France, peuplé de 716 habitants.
is = village; country = France; population = 716

Le Sel
Le Sel est un roman paru en 1987 aux éditions Clairval.
is = novel; out = 1987; publisher = Clairval

Paul Riou
Paul Riou est un peintre. Il a épousé Léa Morvan en 1830. Il est mort le 2 mai 1870 à Lyon.
is = human; occupation = peintre; spouse = Léa Morvan; died = 1870-05-02; died in = Lyon

Clairval
Clairval est un éditeur basé à Lyon. Depuis 2015, il appartient à Lumo.
is = publisher; seat = Lyon; owned by = Lumo
"""


@pytest.mark.parametrize(("title", "text", "said"), cases(OPENINGS))
def test_an_opening(title, text, said):
    assert facts(text, title) == wanted(title, said)


STATEMENTS = """
Ada Park was born in Oslo on 3 May 1980.
Ada Park: born in = Oslo; born = 1980-05-03

Ada Park was born on 25/12/1980 and lives in St. Louis.
Ada Park: born = 1980-12-25; residence = St. Louis

The capital of Freedonia is Fredville.
Freedonia: capital = Fredville

Fredville is the capital of Freedonia.
Freedonia: capital = Fredville

Freedonia has a population of 12,000 people.
Freedonia: population = 12000

Acme was founded by Ada Park in 1999. It is headquartered in Oslo.
Acme: founded by = Ada Park; inception = 1999; seat = Oslo

Ada Park works for the Bank of Freedonia and reports to Bob Hale.
Ada Park: employer = Bank of Freedonia; manager = Bob Hale

Ada Park’s manager is Bob Hale.
Ada Park: manager = Bob Hale

Bob Hale is Ada Park's manager.
Ada Park: manager = Bob Hale

Dr. Ada Park is an engineer at Acme.
Ada Park: is = human; occupation = engineer; employer = Acme

Eve Roth is the mother of Ada Park.
Ada Park: mother = Eve Roth

Acme Corp. is based in Oslo.
Acme Corp.: seat = Oslo

Quay Press is based in Oslo.
Quay Press: seat = Oslo

Ada Park is married to Bob Hale.
Ada Park: spouse = Bob Hale

Ada Park joined in May. Park was born in 1980. Her mother was Eve Roth.
Ada Park: born = 1980; mother = Eve Roth

Blue Harbour was directed by Ida Roth, Tom Vale and Al Fox.
Blue Harbour: director = Ida Roth|Tom Vale|Al Fox

Léa Morvan est née à Brest le 03/05/1980. Elle travaille chez Lumo.
Léa Morvan: born in = Brest; born = 1980-05-03; employer = Lumo

Né en 1801 à Nantes, Paul Riou est mort à Lyon en 1870.
Paul Riou: born = 1801; born in = Nantes; died in = Lyon; died = 1870

La capitale de la Fredonie est Fredville.
Fredonie: capital = Fredville

Lumo a été fondée par Léa Morvan et Paul Riou en 1999.
Lumo: founded by = Léa Morvan|Paul Riou; inception = 1999

Le responsable de Léa Morvan est Paul Riou.
Léa Morvan: manager = Paul Riou
"""


@pytest.mark.parametrize(("text", "said"), cases(STATEMENTS))
def test_a_statement_in_notes(text, said):
    assert facts(text) == wanted(*said.split(": "))


TRAPS = {
    "born": """
        Ada Park was not born in 1980.
        Ada Park was probably born in 1980.
        Ada Park was born in 1980, according to her agent.
        Ada Park was born in 1980?
        Some say Ada Park was born in 1980.
        If Ada Park was born in 1980, she is too young.
        Bob wrote: "We checked. Ada Park was born in 1980. That is all."
        Ada Park was born in 1973 or 1974.
        Ada Park was born between 1973 and 1975.
        Ada Park was born in the 1970s.
        Ada Park was born on 03/05/1980.
        Ada Park was born on 31 February 1980.
        Ada Park (born c. 1760) was a poet.
        Ada Park (born 1973/74) is a poet.
        Ada Park (born 1973?) is a poet.
        Ada Park (born 1973; some sources give 1971) is a poet.
        Ada Park (baptised 3 May 1600 – 1650) was a poet.
        Ada Park (fl. 1600–1650) was a poet.
        Ada Park (520–470 BC) was a poet.
        Ada Park (r. 1600–1650) was a queen.
        Ada Park (1600–1650) was Queen of Freedonia.
        Ada Park (1992–1996) was a politician.
        Ada Park (1960–1990) was a judge from 1960 to 1990.
        Ada Park (7 January [O.S. 26 December 1890] 1891 – 1950) was a poet.
        Ada Park (born 3 May 1700 O.S.) was a poet.
        Ada Park (daughter of Tom Park, born 1900) is a poet.
        Ada Park is the daughter of Tom Park (born 1900).
        Ada Park is the daughter of Tom Park, born in 1900.
        Ada Park was born in a house built in 1850.
        Ada Park's son was born in 2010.
        Ada Park (born 1980 and 1982) are sisters.
        Ada Park and her twin were born in 1980.
        Ada Park is a poet. Her sister is a nurse. She was born in 1980.
        Ada Park is a poet. Eve Roth is a nurse. She was born in 1980.
        Ada Park is a poet who married Eve Roth. She was born in 1980.
        Ada Park is a poet. He was born in 1980.
        Ada Park is a poet who raised Tom Park. Park was born in 1980.
        Ada Park (born 1980) is a fictional detective.
        Ada Park is a character in a novel. She was born in 1980.
        Ada Park (1850–1920) was a company.
        Tom Park (born 1950) is a poet.
        Ada Park Ltd was born in 1999.
        Ada Park n'est pas née en 1980.
        Ada Park serait née en 1980.
        Ada Park est née vers 1760.
        Ada Park est née en 1973 ou 1974.
        Ada Park est née en 1980, selon son agent.
        Ada Park est une actrice. Sa sœur est infirmière. Elle est née en 1980.
        Ada Park est un personnage de fiction né en 1980.
    """,
    "born in": """
        Ada Park was born in Oslo or Bergen.
        Ada Park was born in Oslo, Norway or Lund, Sweden.
        Ada Park was born near Oslo.
        Ada Park was born in March.
        Ada Park was born in Oslo's shadow.
    """,
    "director": """
        Ada Park is a remake of the film directed by Ida Roth.
        Ada Park is a film based on a play directed by Ida Roth.
        Ada Park is a remake of Blue Harbour. It was directed by Ida Roth.
        Ada Park is a film directed by Ida Roth and others.
        Ada Park is a film directed by Ida Roth and her brother.
        Ada Park is a film directed by Ida Roth with Tom Vale.
        Ada Park is a film directed by Ida Roth (part one) and Tom Vale.
        Ada Park is a film directed by Ida Roth, Tom Vale, among others.
        Ada Park is a film directed by Ida and Tom Roth.
        Ada Park is a film directed by Ida Roth's son.
        Ada Park is a film directed by Ida Roth. It was co-directed by Tom Vale.
        Ada Park was to be directed by Ida Roth.
        Ada Park est un film réalisé par Ida Roth et son frère.
        Ada Park est un remake du film réalisé par Ida Roth.
    """,
    "employer": """
        Ada Park worked for Acme.
        Ada Park is a runner. She is a silver medallist at the World Games.
        Ada Park is a former engineer at Acme.
        Ada Park no longer works for Acme.
        Ada Park works for Acme. She resigned in May.
        Ada Park works for Acme or Globex.
        Ada Park works for Acme and for Globex.
        Ada Park ne travaille pas chez Acme.
    """,
    "manager": """
        Ada Park's former manager is Bob Hale.
        Ada Park's manager was Bob Hale.
        Ada Park's manager is Norwegian.
        Ada Park's manager is not Bob Hale.
        Ada Park's manager is Bob Hale's wife.
    """,
    "seat": "Ada Park is based in Oslo.",
    "spouse": "Ada Park married Bob Hale in 1990. They divorced in 1995.",
    "father": "Ada Park's father is Irish American.\nAda Park's father was Catholic.",
    "citizen": "Ada Park (1230–1294) was an Italian poet.",
    "occupation": """
        Ada Park is a former nurse.
        Ada Park is a poet and polo player.
        Ada Park is a poet and funambulist.
        Ada Park is a professor of law and a novelist.
    """,
}


@pytest.mark.parametrize(
    ("label", "text"), [(label, line.strip()) for label, lines in TRAPS.items() for line in lines.strip().split("\n")]
)
def test_a_trap_gives_no_fact(label, text):
    assert ("Ada Park", SHORT.get(label, label)) not in facts(text, "Ada Park")


SEQUELS = """
Ada Park works for Acme.
employer
She also works for Globex. = Acme|Globex
She now works for Globex. = Globex
She joined Acme in March. = Acme
She works weekends for Globex. =
She also works for a bank. =
She also works for Globex, according to Bob. =
In 2024 she joined Globex. =
She left Acme last year. =

Ada Park is a novelist.
occupation
She is also a translator and a teacher. = novelist|translator|teacher
She works as a nurse. = novelist|nurse
She is also a member of the Chess Club. = novelist
She is also a funambulist. =
She is a poet and polo player. =
At weekends she is also a guide. =

Ada Park lives in Leeds.
residence
She now lives in York. = York
She moved to Leeds in 2001. = Leeds
Update: she moved to York in 2024. =
Bob Hale says that she has moved abroad. =

Ada Park is married to Bob Hale.
spouse
Her husband, Bob, is a poet. = Bob Hale
Long after, she married Al Fox. =

Ada Park is a town.
population
Its population was 1,200 at the 2011 census, up from 900 in 1991. = 1200
Its population was 1,200 in 1901. =
Its population was 1,200 at the 1991 census. =
Its population was 1,200 in 2001 and 1,500 in 2011. =
Its population is 1,200. Today about 40,000 people live there. =
Its population was 1,200. By 2020 the population had doubled. =

Ada Park is a company.
chief executive officer
Its CEO is Al Fox. = Al Fox
Its CEO is Al Fox, who was replaced by Ida Roth in 2022. =
Its CEO is Al Fox. Ida Roth took over as chief executive in May. =

Ada Park is a film directed by Ida Roth.
director
It was the first film directed by Roth. = Ida Roth
Some scenes were directed by Al Fox. =
Al Fox also directed parts. =

Ada Park travaille chez Lumo.
employer
Elle travaille aussi chez Orbis. = Lumo|Orbis
Elle travaille désormais chez Orbis. = Orbis
En 2024, elle a rejoint Orbis. =

Ada Park est une romancière.
occupation
Elle est aussi traductrice et enseignante. = romancière|traductrice|enseignante
Elle est également funambule. =

Ada Park habite à Lyon.
residence
Elle vit désormais à Brest. = Brest
Mise à jour : elle a déménagé à Brest en 2024. =

Ada Park est un village.
population
Il compte 1 200 habitants. = 1200
Il comptait 1 200 habitants en 1901. =
Il comptait 1 200 habitants. Aujourd'hui, 40 000 personnes y vivent et la ville est prospère. =
"""


@pytest.mark.parametrize(
    ("first", "label", "sequel"), [(first, label, each) for first, label, *rest in cases(SEQUELS) for each in rest]
)
def test_what_follows_completes_replaces_or_withholds_a_list(first, label, sequel):
    text, _, values = sequel.partition(" =")
    assert facts(f"{first} {text}", "Ada Park").get(("Ada Park", label), "") == values.strip()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "---\nauthor: Al Fox\npublisher: Quay\npublished: 2001\n---\nOn a snowed-in town.",
            "author = Al Fox; publisher = Quay; out = 2001",
        ),
        ("---\nauthor: Al Fox\npublished: 2021-03-04\n---\nEmber is a town.", "is = town"),
        ("---\nauthor: Al Fox\n---\nEmber is a novel by Ida Roth.", "is = novel; author = Ida Roth"),
        ("| a | b |\n|-|-|\n| Founder | Al Fox |\n| CEO | Ida Roth |", "founded by = Al Fox; ceo = Ida Roth"),
        ("- Fondateur : Al Fox\n- PDG : Ida Roth", "founded by = Al Fox; ceo = Ida Roth"),
        ("- Occupation: Engineer", "is = human; occupation = engineer"),
    ],
)
def test_fields_that_speak_of_the_subject(text, said):
    assert facts_of([marked_up(text, "Ember", GRAMMARS)]) == wanted("Ember", said)


@pytest.mark.parametrize("title", ["Ada Park Memorial Library", "Death of Ada Park", "Ada Park House"])
def test_a_person_is_not_what_is_named_after_her(title):
    assert facts("Ada Park was born in 1980. She died in 2020.", title) == wanted(
        "Ada Park", "born = 1980; died = 2020"
    )


def test_a_pronoun_in_notes_needs_one_person_to_mean():
    assert facts("Kim Roth had lunch with Lee Vale. She was born in 1980.") == {}
    assert facts("She was born in 1980.", "Meeting Notes") == {}


MARKDOWN = """---
title: Ada Park
born: 1980-05-03
---

**Ada Park** is a *Norwegian* [engineer](https://example.org/engineer "A trade").[^1]

![Bob Hale was born in 1900.](bob.png)

```text
Ada Park was born in 1901.
```

> Ada Park was born in 1902.

~~Ada Park works for Globex.~~

## Early life

She was born in [[Oslo (city)|Oslo]].

## Family

She was born in 1903.

## Bob Hale

He was born on 1 June
1975. He works for `Acme`.

| Field | Value |
|---|---|
| Manager | Ada Park |

| Name | Born | Town |
|---|---|---|
| Cy Dunn | 1904 | Lund |

## Léa Morvan

- **Naissance :** 2 mai 1990 à Brest
- Elle travaille chez Lumo.
- Paul Riou
  - Naissance : 1905

## Myths

Ada Park was born in 1906.

# Others

These are false:

- Cy Dunn was born in 1907.
"""


def test_markdown():
    ada = "born = 1980-05-03; citizen = Norway; is = human; occupation = engineer; born in = Oslo"
    assert facts_of([marked_up(MARKDOWN, "file", GRAMMARS)]) == {
        **wanted("Ada Park", ada),
        **wanted("Bob Hale", "born = 1975-06-01; employer = Acme; manager = Ada Park"),
        **wanted("Léa Morvan", "born = 1990-05-02; born in = Brest; employer = Lumo"),
    }


PAGES = """
412            ORMSBY—OSWIN

ORMSBY, John Henry (1801-1870), English land-
scape painter, was born at Stoke-upon-
Trent on the 3rd of May 1801, and died at New-

Fig. 12.—Thomas Oakes, born in 1750, from a
portrait by Ormsby.

413
\fORMSBY—OSWIN            413

castle on 9 June 1870. He was the son of Peter Ormsby.
                                   (J. B. M.)
ORMSBY, John Henry (1840-1899), Scottish
engineer, son of the preceding. His wife was a
poet. She was born in 1850.
By Alice Reed
0SBORNE, Wil1iam (1700-17G0), divine. He was born
at York in 1700.

Orr, Mary (1850-1920), poet, was born at

The Harbour at Leith

Leith in 1850.

Thomas Oakes (1750-1820), painter.

He died in 1821.
Alice Reed
ORWIN, GEORGE, first Baron Orwin (1757-1829), judge, was born at Bath.

OSTERBY, a town of Sweden, on the coast. The
population was 2,300.

OSWIN (Léa), roman-
cière française, née à Aix-en-
Provence en 1802, morte à Paris en 1885.
"""


def test_a_scanned_reference_work():
    painter = "born = 1801|1801-05-03; died = 1870|1870-06-09; born in = Stoke-upon-Trent; died in = Newcastle"
    novelist = "is = human; occupation = romancière; citizen = France; born in = Aix-en-Provence; born = 1802"
    assert facts(PAGES) == {
        **wanted(
            "John Henry Ormsby (1801-1870)", f"{painter}; is = human; occupation = painter; father = Peter Ormsby"
        ),
        **wanted("John Henry Ormsby (1840-1899)", "born = 1840; died = 1899; is = human; occupation = engineer"),
        **wanted("Mary Orr (1850-1920)", "born = 1850; died = 1920; is = human; occupation = poet; born in = Leith"),
        **wanted("Thomas Oakes", "born = 1750; died = 1820; is = human; occupation = painter"),
        **wanted(
            "George Orwin (1757-1829)", "born = 1757; died = 1829; is = human; occupation = judge; born in = Bath"
        ),
        **wanted("Osterby", "is = town; country = Sweden; population = 2300"),
        **wanted("Léa Oswin", f"{novelist}; died in = Paris; died = 1885"),
    }


def test_plain_text_has_headings_lists_and_wrapped_lines():
    text = "Ada Park\n\nShe was born in Oslo, as her file at the registry shows.\n\nBob Hale\nBorn: 2 May 1970\n"
    text += "Hobby: chess\nEmployer: Acme\n\n- Cy Dunn works for Acme\n- Acme was founded by Ida\n  Roth and Tom Vale\n"
    assert facts(text) == {
        **wanted("Ada Park", "born in = Oslo"),
        **wanted("Bob Hale", "born = 1970-05-02; employer = Acme"),
        **wanted("Cy Dunn", "employer = Acme"),
        **wanted("Acme", "founded by = Ida Roth|Tom Vale"),
    }


def test_statements_that_stand_a_line_each_are_not_run_together():
    text = "Ada Park works for Acme\nBob Hale was born in 1950\n"
    said = wanted("Ada Park", "employer = Acme") | wanted("Bob Hale", "born = 1950")
    assert facts(text) == facts(text, "") == facts_of([marked_up(text, "notes", GRAMMARS)]) == said


def test_a_bracket_with_many_commas_is_read():
    assert facts(f"Ada Park ({'also Ida, ' * 100}born 1980) sings.") == wanted("Ada Park", "born = 1980")


def test_spoiled_text_is_read_and_each_fact_quotes_a_sentence():
    chance = random.Random(1)
    pieces = re.findall(r"\w+|\W", OPENINGS + STATEMENTS + MARKDOWN + PAGES)
    for _ in range(400):
        start = chance.randrange(len(pieces))
        text = "".join(chance.choice(pieces) if chance.random() < 0.08 else each for each in pieces[start:][:200])
        title = "".join(chance.choices(pieces, k=chance.randrange(3)))
        for document in (*plain(text, title, GRAMMARS, entry=True), marked_up(text, title, GRAMMARS)):
            prose = " ".join(passage.text for passage in document.passages)
            assert all(fact.quote in prose for subject in read(document, GRAMMARS) for fact in subject.facts)


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_every_frame_compiles_and_leads_to_a_state(grammar):
    states = {heading.partition(" of ")[0] for heading in grammar.data["frames"]}
    for sign in (sign for signs in grammar.signs.values() for sign in signs):
        assert property_of(sign.label) and grammar.compiled(sign.rest)
    for heading in grammar.data["frames"]:
        step = grammar.step(heading, False)
        assert step.pattern.groups == max(step.frames)
        for frame in step.frames.values():
            assert set(frame.then.split()) <= states
            assert all(property_of(slot.label) for slot in frame.slots if slot.label in SHAPES)
