/** A Spring Boot service, to be measured with {@code --job}. */
@NullMarked
package bench.example;

import org.jspecify.annotations.NullMarked;
