"""Prometheus metrics. No label holds a question, a name or a user."""

import os

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

from veridic.reasoning.replies import Reply
from veridic.server.settings import COUNTS

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        self.requests = Counter("veridic_requests", "HTTP requests.", ("route", "status"), registry=own)
        self.seconds = Histogram(
            "veridic_request_seconds", "Time to a response.", ("route",), buckets=SECONDS, registry=own
        )
        self.replies = Counter(
            "veridic_replies", "Answers, and refusals by reason.", ("status", "reason"), registry=own
        )

    def served(self, route: str, status: int, seconds: float) -> None:
        self.requests.labels(route, status).inc()
        self.seconds.labels(route).observe(seconds)

    def replied(self, reply: Reply) -> None:
        self.replies.labels(reply.status, reply.reason or "").inc()

    def text(self) -> bytes:
        if COUNTS not in os.environ:
            return generate_latest(self.registry)
        multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(registry)
