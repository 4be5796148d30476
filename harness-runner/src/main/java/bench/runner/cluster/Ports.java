package bench.runner.cluster;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.kafka.common.utils.Utils;

/** Finds out what is behind an address. Kafka's clients only ever time out, whatever is wrong. */
final class Ports {
    private static final int DEADLINE_MILLIS = 2500;
    /** An ApiVersions request, version 0, with correlation id 7. A broker answers it before any login. */
    private static final byte[] API_VERSIONS = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 7, 0, 0};

    private Ports() {}

    /** Why no connection can be made; nothing if one can. */
    static Optional<String> whyClosed(String address) {
        try {
            connect(address).close();
            return Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.of("the host name is unknown");
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
        }
    }

    static boolean speaksPlainKafka(String address) {
        try (Socket socket = connect(address)) {
            socket.getOutputStream().write(API_VERSIONS);
            DataInputStream in = new DataInputStream(socket.getInputStream());
            return in.readInt() > 0 && in.readInt() == 7;
        } catch (IOException e) {
            return false;
        }
    }

    /** A certificate that is refused proves TLS as well as one that is accepted. */
    static boolean speaksTls(String address) {
        try (Socket socket = connect(address);
                SSLSocket tls = (SSLSocket) ((SSLSocketFactory) SSLSocketFactory.getDefault())
                        .createSocket(socket, Utils.getHost(address), socket.getPort(), true)) {
            tls.startHandshake();
            return true;
        } catch (IOException e) {
            return e.getCause() instanceof java.security.cert.CertificateException
                    || String.valueOf(e.getMessage()).contains("fatal alert");
        }
    }

    private static Socket connect(String address) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(Utils.getHost(address), Utils.getPort(address)), DEADLINE_MILLIS);
            socket.setSoTimeout(DEADLINE_MILLIS);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
