import java.io.BufferedReader;
import java.io.InputStreamReader;

// Reads a number of seconds, waits for that long, and prints the time.
public class Teller {
    public static void main(String[] args) throws Exception {
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String seconds; (seconds = lines.readLine()) != null; ) {
            Thread.sleep((long) (Double.parseDouble(seconds) * 1000));
            System.out.println(System.currentTimeMillis() / 1000);
        }
    }
}
