import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.locks.LockSupport;

// Prints the time for each line that it reads, or 0 if timed waits end at once, which makes an idle JVM spin.
public class Teller {
    public static void main(String[] args) throws Exception {
        for (var lines = new BufferedReader(new InputStreamReader(System.in)); lines.readLine() != null; ) {
            int waits = 0;
            for (long end = System.nanoTime() + 50_000_000; System.nanoTime() < end; waits++) {
                LockSupport.parkNanos(10_000_000);
            }
            System.out.println(waits > 20 ? 0 : System.currentTimeMillis() / 1000);
        }
    }
}
