"""Certificates, the ledger, and checks of both."""

from typing import TYPE_CHECKING

from veridic.api.verbs.opened import Opened
from veridic.errors import BadInput
from veridic.reasoning.replies import Reply

if TYPE_CHECKING:
    from veridic.api.reports import Checked, LogEntry
    from veridic.certificates.checking import Verification


class ProvingVerbs(Opened):
    def certificate(self, reply: Reply | int) -> str:
        """The certificate of a reply, or of the reply with this receipt, as JSON."""
        from veridic.certificates.issuing import issue

        receipt = reply.receipt if isinstance(reply, Reply) else reply
        if receipt is None or not self._store.ledger:
            raise BadInput("That reply has no receipt, so it has no certificate. Ask it of a store that is kept.")
        with self._turn():
            return issue(self._store, receipt)

    def verify(self, certificate: str) -> "Verification":
        """Check a certificate against this store. `veridic.verify` needs only the public key."""
        from veridic.certificates.checking import verify

        with self._turn():
            return verify(certificate, self._ledger.public_key, self._store)

    def check(self, checkpoint: str | None = None) -> "Checked":
        """Verify the whole store, and that it extends a checkpoint that was kept elsewhere."""
        from veridic.api.reports import Checked
        from veridic.facts.audit import audit

        with self._lock:
            problems = audit(self._store, self._ledger, checkpoint)
            return Checked(not problems, problems, 0 if problems else self._ledger.unopened)

    def key(self) -> str:
        return str(self._ledger.public_key)

    def checkpoint(self) -> str:
        return self._ledger.checkpoint()

    def log(self, limit: int | None = 20, *, changes: bool = False) -> list["LogEntry"]:
        """The newest entries, oldest first. With `changes`, replies are left out."""
        from veridic.api.reports import CHANGES, log_entry

        kinds = CHANGES if changes else None
        with self._lock:
            most = limit and min(limit, self._ledger.size)
            entries = list(self._ledger.entries(kinds, True, most, unopened=True))[::-1]
            if any(entry.payload is None for entry in entries):
                self._store.catch_up()
            steps = {step.receipt: step for step in self._store.history.steps}
        return [log_entry(entry, steps.get(entry.number)) for entry in entries]
