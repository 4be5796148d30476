"""Prices Avro orders with a table of customers. The order of an unknown customer goes to a dead-letter topic."""

import json
import os
import signal
import threading
import time
from pathlib import Path
from typing import Any

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

KAFKA = {"bootstrap.servers": os.environ.get("KAFKA_BROKERS", "localhost:9092")}
REGISTRY = {"url": os.environ.get("SCHEMA_REGISTRY_URL", "http://localhost:8081")}
ORDERS = SerializationContext("orders", MessageField.VALUE)
PRICED = SerializationContext("orders.priced", MessageField.VALUE)


def read_customers() -> dict[str, Any]:
    """The latest record for each key of the compacted topic."""
    consumer = Consumer({**KAFKA, "group.id": "pricing", "enable.auto.commit": False, "enable.partition.eof": True})
    unread = set(consumer.list_topics("customers", timeout=30).topics["customers"].partitions)
    consumer.assign([TopicPartition("customers", partition, OFFSET_BEGINNING) for partition in unread])
    customers = {}
    while unread:
        record = consumer.poll(1)
        if record is None:
            continue
        error = record.error()
        if error is None:
            customers[(record.key() or b"").decode()] = json.loads(record.value() or b"null")
        elif error.code() == KafkaError._PARTITION_EOF:
            unread.discard(record.partition())
        else:
            raise KafkaException(error)
    consumer.close()
    return customers


def price(order: Any, customer: Any) -> dict[str, Any]:
    gross = order["quantity"] * order["unitCents"]
    discount = gross * customer["discountPercent"] // 100
    return {
        "orderId": order["orderId"],
        "country": customer["country"],
        "discountCents": discount,
        "totalCents": gross - discount,
        "pricedAt": time.time_ns() // 1_000_000,
    }


def main() -> None:
    stopped = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    registry = SchemaRegistryClient(REGISTRY)
    decode = AvroDeserializer(registry)
    encode = AvroSerializer(registry, Path(__file__).with_name("priced-order.avsc").read_text("utf-8"))
    customers = read_customers()
    consumer = Consumer({**KAFKA, "group.id": "pricing", "auto.offset.reset": "earliest"})
    producer = Producer({**KAFKA, "linger.ms": 0})
    consumer.subscribe([ORDERS.topic])
    while not stopped.is_set():
        record = consumer.poll(0.5)
        if record is None:
            continue
        if record.error():
            raise KafkaException(record.error())
        order: Any = decode(record.value(), ORDERS)
        customer = customers.get(order["customerId"])
        if customer is None:
            producer.produce("orders.failed", record.value(), record.key(), headers={"error": "unknown customer"})
        else:
            producer.produce(PRICED.topic, encode(price(order, customer), PRICED), order["customerId"])
        producer.poll(0)
    producer.flush(10)
    consumer.close()


if __name__ == "__main__":
    main()
