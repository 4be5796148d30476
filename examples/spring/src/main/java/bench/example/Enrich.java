package bench.example;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Adds its total to each order, and writes it under the same key. */
@SpringBootApplication
public class Enrich {
    private final KafkaTemplate<String, String> kafka;
    private final JsonMapper json;

    Enrich(KafkaTemplate<String, String> kafka, JsonMapper json) {
        this.kafka = kafka;
        this.json = json;
    }

    public static void main(String[] args) {
        SpringApplication.run(Enrich.class, args);
    }

    @KafkaListener(topics = "${orders.topic}")
    void enrich(ConsumerRecord<String, String> record) {
        ObjectNode order = json.readValue(record.value(), ObjectNode.class);
        order.put(
                "totalCents",
                order.required("quantity").asLong()
                        * order.required("unitCents").asLong());
        var unused = kafka.sendDefault(record.key(), json.writeValueAsString(order));
    }
}
