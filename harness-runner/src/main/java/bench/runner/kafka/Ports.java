package bench.runner.kafka;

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
    /** The kernel takes a connection however busy the broker is, so this is for a path that drops packets. */
    private static final int CONNECT_MILLIS = 6000;

    private static final int ANSWER_MILLIS = 2500;

    /** What a port makes of a request in plain text. */
    enum Answer {
        KAFKA,
        OTHER,
        /** Nothing yet, as from a broker on a busy machine. */
        SILENCE
    }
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

    static Answer askInPlainText(String address) {
        try (Socket socket = connect(address)) {
            socket.getOutputStream().write(API_VERSIONS);
            DataInputStream in = new DataInputStream(socket.getInputStream());
            return in.readInt() > 0 && in.readInt() == 7 ? Answer.KAFKA : Answer.OTHER;
        } catch (java.net.SocketTimeoutException e) {
            return Answer.SILENCE;
        } catch (IOException e) {
            return Answer.OTHER;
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
            socket.connect(new InetSocketAddress(Utils.getHost(address), Utils.getPort(address)), CONNECT_MILLIS);
            socket.setSoTimeout(ANSWER_MILLIS);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
