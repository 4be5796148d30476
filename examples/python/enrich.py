"""Adds its total to each order, and writes it under the same key."""

import json
import os
import signal
import threading
from pathlib import Path

from confluent_kafka import Consumer, KafkaException, Producer


def connection() -> dict[str, str]:
    """The cluster's address, and its login if it has one."""
    lines = Path(os.environ["BENCH_LIBRDKAFKA_CONFIG"]).read_text("utf-8").splitlines()
    return dict(line.split("=", 1) for line in lines)


def enrich(payload: bytes) -> bytes:
    order = json.loads(payload)
    order["totalCents"] = order["quantity"] * order["unitCents"]
    return json.dumps(order).encode()


def main() -> None:
    stopped = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    consumer = Consumer({**connection(), "group.id": os.environ["BENCH_GROUP_ID"]})
    producer = Producer({**connection(), "linger.ms": 0, "socket.nagle.disable": True})
    output = os.environ["BENCH_OUTPUT_TOPIC"]
    consumer.subscribe([os.environ["BENCH_INPUT_TOPIC"]])
    while not stopped.is_set():
        record = consumer.poll(0.5)
        if record is None:
            continue
        if record.error():
            raise KafkaException(record.error())
        producer.produce(output, key=record.key(), value=enrich(record.value() or b"{}"))
        producer.poll(0)
    producer.flush(2)
    consumer.close()


if __name__ == "__main__":
    main()
