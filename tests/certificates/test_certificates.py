import base64
import json

import pytest
from nacl.signing import SigningKey, VerifyKey

from veridic import BadInput, Manifest, Veridic, verify

CITY = 'thing("Ada Park").employer.city'


def statement_of(certificate):
    return json.loads(base64.b64decode(json.loads(certificate)["payload"]))


def raw_key(line):
    return base64.b64decode(line.split("+", 2)[-1])[1:]


def to_sign(payload):
    return b"DSSEv1 28 application/vnd.in-toto+json %d %b" % (len(payload), payload)


def changed(certificate, change, folder=None):
    """With `folder`, it is signed again with that store's own key."""
    envelope, statement = json.loads(certificate), statement_of(certificate)
    change(statement)
    payload = json.dumps(statement).encode()
    envelope["payload"] = base64.b64encode(payload).decode()
    if folder:
        signer = SigningKey(raw_key((folder / "key").read_text().removeprefix("PRIVATE+KEY+")))
        envelope["signatures"][0]["sig"] = base64.b64encode(signer.sign(to_sign(payload)).signature).decode()
    return json.dumps(envelope)


@pytest.fixture
def certificate(kept):
    return kept.certificate(kept.run(CITY))


def test_it_is_an_in_toto_statement_in_a_dsse_envelope(kept, certificate):
    envelope, statement = json.loads(certificate), statement_of(certificate)
    assert envelope.keys() == {"payloadType", "payload", "signatures"}
    assert envelope["payloadType"] == "application/vnd.in-toto+json"
    message, signature = to_sign(base64.b64decode(envelope["payload"])), envelope["signatures"][0]["sig"]
    assert VerifyKey(raw_key(kept.key())).verify(message, base64.b64decode(signature)) == message
    assert statement.keys() == {"_type", "subject", "predicateType", "predicate"}
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert statement["subject"] == [{"name": "snapshot", "digest": {"sha256": kept.schema().snapshot}}]
    assert [fact["source"] for fact in statement["predicate"]["facts"]] == ["people.csv:2", "people.csv:8"]


def test_what_the_specifications_allow_is_accepted(kept, folder, certificate):
    envelope = json.loads(changed(certificate, lambda statement: statement.update(note="???>>>~~~" * 3), folder))
    (signature,) = envelope["signatures"]
    url_safe = str.maketrans("+/", "-_", "=")
    envelope["payload"] = envelope["payload"].translate(url_safe)
    envelope["signatures"] = [{"keyid": "a witness", "sig": "AAAA"}, {"sig": signature["sig"].translate(url_safe)}]
    assert verify(json.dumps(envelope | {"extra": 1}), kept.key()).checked == "support"


@pytest.mark.parametrize(
    ("program", "level"),
    [
        (CITY, "support"),
        ('thing("Ada Park").employer.^employer.except(thing("Ada Park"))', "support"),
        ('subjects("salary").where(it.salary > 90000.25 or it.employer.city = thing("Bergen"))', "support"),
        ('let firm = thing("Oslo").^city; firm.^employer.intersect(67000.^salary)', "support"),
        ('thing("Zoë Brandt").salary > thing("Ada Park").salary', "support"),
        ('subjects("salary").where(it.contains("zoe")).salary', "support"),
        ('thing("Acme").^employer.union(thing("Acme").salary.^salary)', "support"),
        ('thing("Zoë Brandt").salary < thing("Ada Park").salary', "signature"),
        ('thing("Acme").^employer.count()', "signature"),
        ('subjects("salary").highest(it.salary)', "signature"),
        ('subjects("salary").except(thing("Acme").^employer)', "signature"),
        ('subjects("salary").where(not it.employer = thing("Acme"))', "signature"),
        ('subjects("salary").by(it.employer).rows(it, members.salary.sum())', "signature"),
    ],
)
def test_each_level_is_reached_only_where_it_can_be(kept, program, level):
    reply = kept.run(program)
    certificate = kept.certificate(reply)
    alone, with_store = verify(certificate, kept.key()), kept.verify(certificate)
    assert (alone.ok, alone.checked, alone.answers) == (True, level, reply.answers)
    assert (with_store.ok, with_store.checked) == (True, "complete")


def test_a_refusal_has_a_certificate_too(kept):
    result = kept.verify(kept.certificate(kept.run('thing("Nobody")')))
    assert (result.ok, result.checked, result.answers) == (True, "signature", [])


def test_more_facts_than_it_encloses_leave_the_signature_and_the_store(kept, tmp_path):
    (tmp_path / "big.csv").write_text("subject,relation,object\n" + "".join(f"p{n},club,chess\n" for n in range(1500)))
    kept.add(tmp_path / "big.csv")
    certificate = kept.certificate(kept.run('thing("chess").^club'))
    alone = verify(certificate, kept.key())
    assert (alone.checked, len(alone.answers)) == ("signature", 1500)
    assert len(statement_of(certificate)["predicate"]["facts"]) == 1000
    assert kept.verify(certificate).checked == "complete"


def test_it_names_its_view_and_is_replayed_in_it(kept, tmp_path):
    (tmp_path / "more.csv").write_text("subject,relation,object\nCy,employer,Acme\n")
    kept.add(tmp_path / "more.csv")
    reply = kept.run('thing("Acme").^employer.count()', manifest=Manifest(sources=frozenset({"more.csv"})))
    certificate = kept.certificate(reply)
    assert statement_of(certificate)["predicate"]["reply"]["view"] == {"sources": ["more.csv"]}
    assert (kept.verify(certificate).checked, reply.answers) == ("complete", ["1"])


def test_it_verifies_and_can_be_issued_after_later_changes(kept, people, certificate):
    people.write_text("subject,relation,object\nAda Park,employer,Borealis\nBorealis,city,Bergen\n")
    kept.add(people)
    kept.retire("Borealis")
    kept.compact()
    for text in (certificate, kept.certificate(3)):
        result = kept.verify(text)
        assert (result.checked, result.answers) == ("complete", ["Oslo"])


CHANGES = {
    "answer": (lambda predicate: predicate.update(answers=["Rome"]), "answers are not those"),
    "program": (lambda predicate: predicate["reply"].update(program="1"), "not what the log signed as entry 3"),
    "time": (lambda predicate: predicate["proof"].update(time="2001"), "not what the log signed as entry 3"),
    "fact": (lambda predicate: predicate["facts"][1].update(object="Rome", object_key="Rome"), "fact"),
    "name": (lambda predicate: predicate["facts"][1].update(object="Rome"), "fact"),
}


@pytest.mark.parametrize("by_the_key_holder", [False, True])
@pytest.mark.parametrize("part", CHANGES)
def test_a_change_is_caught_and_named(kept, folder, certificate, part, by_the_key_holder):
    change, named = CHANGES[part]
    forged = changed(certificate, lambda statement: change(statement["predicate"]), by_the_key_holder and folder)
    for result in (verify(forged, kept.key()), kept.verify(forged)):
        assert (result.ok, result.checked, result.answers) == (False, None, [])
        assert named in result.text


def test_the_store_notices_facts_that_were_left_out(kept, folder, certificate):
    forged = changed(certificate, lambda statement: statement["predicate"].update(facts=[], replayable=False), folder)
    assert "encloses 0 facts" in kept.verify(forged).text


def test_its_subject_must_be_its_snapshot(kept, folder, certificate):
    forged = changed(certificate, lambda statement: statement["subject"][0]["digest"].update(sha256="0" * 64), folder)
    assert "subject is not the snapshot" in verify(forged, kept.key()).text


def test_a_foreign_key_is_never_trusted(kept, people, tmp_path):
    with Veridic.open(tmp_path / "other") as other:
        other.add(people)
        foreign = other.certificate(other.run(CITY))
    kept.run(CITY)
    assert "another key" in kept.verify(foreign).text
    envelope = json.loads(foreign)
    envelope["signatures"][0]["keyid"] = kept.key().split("+")[0]
    assert not kept.verify(json.dumps(envelope)).ok
    assert not verify(json.dumps(envelope | {"signatures": []}), kept.key()).ok


def test_no_changed_character_passes_as_another_statement(kept, certificate):
    genuine, key = verify(certificate, kept.key()), kept.key()
    for at in range(0, len(certificate), 7):
        try:
            result = verify(certificate[:at] + "A!"[at % 2] + certificate[at + 1 :], key)
        except BadInput:
            continue
        assert not result.ok or result == genuine


@pytest.mark.parametrize("text", ["", "{}", "[" * 100_000, '{"payloadType": "text/plain"}', "\ud800"], ids=range(5))
def test_what_is_no_certificate_is_bad_input(kept, text):
    with pytest.raises(BadInput, match="not a certificate"):
        kept.verify(text)


@pytest.mark.parametrize("receipt", [-1, 0, 1, 2, 3, 10**30])
def test_only_a_reply_has_one(kept, receipt):
    with pytest.raises(BadInput):
        kept.certificate(receipt)
