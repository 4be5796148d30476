/** The job on Spring for Apache Kafka. */
@NullMarked
package bench.spring;

import org.jspecify.annotations.NullMarked;
